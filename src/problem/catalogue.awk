# Turns catalogue.tsv into the rows that catalogue.c includes.
function quoted(text) {
    gsub(/[\\"?]/, "\\\\&", text)
    return "\"" text "\""
}

BEGIN { FS = "\t" }

/^A/ {
    split($3, order, " ")
    root = order[1] == "root" ? "true" : "false"
    kind = order[1] == "root" ? "SEQUENCE" : toupper(order[1])
    conventions = $5 == "-" ? "NULL" : quoted($5)
    printf "ENTRY(%s, %s, %s, %s, %s, %d, %d, TC_ORDER_%s, %s)\n", quoted($1), quoted($6), quoted($4),
        $2, conventions, order[2], order[3], kind, root

    # The older structure gives a table by its options alone. Two tables of 2m x 2n were in it too.
    options = $4
    plain = kind == "RISING" && order[2] == $2 && order[3] == $2 && sub(/^mxn ?/, "", options)
    doubled = kind == "FALLING" && sub(/^2mx2n --wrap/, "--wrap", options)
    if (kind == "SEQUENCE" || plain || doubled)
        printf "SIMPLE(%s, %s, %s, %s, %s, %s, %s)\n", quoted($1), quoted($6), quoted(options), $2,
            conventions, kind == "SEQUENCE" ? "false" : "true", root
}
