/* The OEIS sequences that the product can count. It holds definitions, and no counts. */
#include "problem/catalogue.h"

#include <string.h>

typedef struct row {
    tc_catalogue_entry entry;
    tc_table_order table;
} row;

#define SEQUENCE(id, title, definition, offset, conventions)                                       \
    {                                                                                              \
        .entry = { id, title, definition, offset, conventions, false, false }                      \
    }
#define TABLE(id, title, options, offset, scale, rows_falling)                                     \
    {                                                                                              \
        .entry = {id, title, options, offset, NULL, true, false}, .table = { scale, rows_falling } \
    }

static const row rows[] = {
    SEQUENCE("A004003", "Domino tilings of the 2n x 2n square", "2nx2n", 0, NULL),
    {.entry = {"A065072", "The square root of A004003(n) / 2^n", "2nx2n", 0, NULL, false, true}},
    TABLE("A099390", "Domino tilings of m x n, by antidiagonals", "", 1, 1, false),
    SEQUENCE("A059841", "Domino tilings of 1 x n: 1 and 0 in turn", "1xn", 0, NULL),
    SEQUENCE("A000045", "Domino tilings of 2 x (n-1): the Fibonacci numbers", "2xn-1", 0, "0"),
    SEQUENCE("A001835", "Domino tilings of 3 x (2n-2)", "3x2n-2", 0, "1"),
    SEQUENCE("A005178", "Domino tilings of 4 x (n-1)", "4xn-1", 0, "0"),
    SEQUENCE("A003775", "Domino tilings of 5 x 2n", "5x2n", 0, NULL),
    SEQUENCE("A028468", "Domino tilings of 6 x n", "6xn", 0, NULL),
    SEQUENCE("A028469", "Domino tilings of 7 x 2n", "7x2n", 0, NULL),
    SEQUENCE("A028470", "Domino tilings of 8 x n", "8xn", 0, NULL),
    SEQUENCE("A028471", "Domino tilings of 9 x 2n", "9x2n", 0, NULL),
    SEQUENCE("A028472", "Domino tilings of 10 x n", "10xn", 0, NULL),
    SEQUENCE("A028473", "Domino tilings of 11 x 2n", "11x2n", 0, NULL),
    SEQUENCE("A028474", "Domino tilings of 12 x n", "12xn", 0, NULL),
    SEQUENCE("A340532", "Domino tilings of 16 x n", "16xn", 0, NULL),
    SEQUENCE("A006125", "Domino tilings of the Aztec diamond of order n-1", "aztec:n-1", 0, "1"),
    SEQUENCE("A143659", "Domino tilings of the (2n+1) x (2n+1) square less its centre",
             "2n+1x2n+1 --hole n+1,n+1", 0, NULL),
    SEQUENCE("A068397", "Domino tilings of the 2 x n cylinder", "2xn --wrap cylinder", 1, NULL),
    SEQUENCE("A335586", "Domino tilings of the 2n x 2n torus", "2nx2n --wrap torus", 0, NULL),
    TABLE("A103997", "Domino tilings of the 2m x 2n Moebius strip, by antidiagonals",
          "--wrap mobius", 0, 2, true),
    TABLE("A103999", "Domino tilings of the 2m x 2n Klein bottle, by antidiagonals", "--wrap klein",
          0, 2, true),
    SEQUENCE("A124997", "Fault-free domino tilings of the 2n x 2n square", "2nx2n --fault-free", 1,
             NULL),
    SEQUENCE("A060312", "Domino tilings of 2 x n, up to symmetry", "2xn --up-to-symmetry", 1, NULL),
    SEQUENCE("A006253", "Domino tilings of the 2 x 2 x n box", "2x2xn", 0, NULL),
    SEQUENCE("A028452", "Domino tilings of the 3 x 3 x 2n box", "3x3x2n", 0, NULL),
    SEQUENCE("A028420", "Monomino and domino tilings of n x n", "nxn --tiles monomino,domino", 0,
             NULL),
    SEQUENCE("A030186", "Monomino and domino tilings of 2 x n", "2xn --tiles monomino,domino", 0,
             NULL),
    SEQUENCE("A033507", "Monomino and domino tilings of 4 x n", "4xn --tiles monomino,domino", 0,
             NULL),
    SEQUENCE("A033535", "Monomino and domino tilings of the n x n x n cube",
             "nxnxn --tiles monomino,domino", 0, NULL),
    SEQUENCE("A063443", "Tilings of n x n by 1x1 and 2x2 squares", "nxn --tiles 1x1,2x2", 0, NULL),
    SEQUENCE("A001045", "Tilings of 3 x (n-1) by 1x1 and 2x2 squares: the Jacobsthal numbers",
             "3xn-1 --tiles 1x1,2x2", 0, "0"),
    SEQUENCE("A045846", "Tilings of n x n by squares of any size", "nxn --tiles squares", 0, NULL),
    SEQUENCE("A233807", "Tilings of n x n by L-trominoes and at most one monomino",
             "nxn --tiles L3,monomino:0..1", 0, NULL),
    SEQUENCE("A052980", "Tilings of 2 x n by dominoes and L-trominoes", "2xn --tiles domino,L3", 0,
             NULL),
    SEQUENCE("A174248", "Tetromino tilings of 4 x n", "4xn --tiles tetrominoes", 0, NULL),
    SEQUENCE("A263425", "Tetromino tilings of the 2n x 2n square", "2nx2n --tiles tetrominoes", 0,
             NULL),
    SEQUENCE("A174249", "Pentomino tilings of 5 x n", "5xn --tiles pentominoes", 0, NULL),
    SEQUENCE("A356512", "Tilings of the Aztec diamond of order n by dominoes and 2x2 squares",
             "aztec:n --tiles domino,2x2", 0, NULL),
};

const tc_catalogue_entry *tc_catalogue_at(size_t position)
{
    return position < sizeof rows / sizeof *rows ? &rows[position].entry : NULL;
}

bool tc_is_oeis_id(const char *text)
{
    return (text[0] == 'A' || text[0] == 'a') && text[1] &&
           !text[1 + strspn(text + 1, "0123456789")];
}

static const char *number_of(const char *id)
{
    return id + 1 + strspn(id + 1, "0");
}

const tc_catalogue_entry *tc_catalogue_find(const char *id)
{
    if (!tc_is_oeis_id(id))
        return NULL;
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        if (!strcmp(number_of(id), number_of(rows[i].entry.id)))
            return &rows[i].entry;
    return NULL;
}

tc_table_order tc_catalogue_table_order(const tc_catalogue_entry *entry)
{
    return ((const row *)entry)->table;
}
