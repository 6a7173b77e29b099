\\ Build pari_glue.so as pari_glue.c says, then: gp -q < count.gp
install("tilecount", "s", , "./pari_glue.so");
print(factor(tilecount("8x8")));
