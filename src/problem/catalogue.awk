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
}
