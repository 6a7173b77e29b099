\\ Domino counts as a competent PARI/GP user would find them, printed as tilecount prints them:
\\   echo 'table(100)' | gp -q -f -s 1G bench/peers.gp

\\ The count of m x n, for even area, is the resultant of side(m) and along(n). Both have half the
\\ degree of the side.
along(n) = Pol(vector(n \ 2 + 1, k, binomial(n - k + 1, k - 1)));
side(m) = (-1)^(m \ 2) * subst(along(m), 'x, -'x);

rectangle(m, n) = if (m * n % 2, 0, polresultant(side(min(m, n)), along(max(m, n))));

\\ tilecount MxN
count(m, n) = print(rectangle(m, n));

\\ tilecount seq 2nx2n 0..last
squares(last) = for (n = 0, last, print(n, " ", rectangle(2 * n, 2 * n)));

\\ tilecount table 1..last 1..last --format csv
table(last) =
{
  my(sides = vector(last, m, side(m)), alongs = vector(last, n, along(n)), t = matrix(last, last));
  print("m,n,count");
  for (m = 1, last,
    for (n = 1, last,
      t[m, n] = if (n < m, t[n, m], m * n % 2, 0, polresultant(sides[m], alongs[n]));
      print(m, ",", n, ",", t[m, n])));
}

\\ For each width, the polynomial whose roots z have z + 1/z = x + 2 at the roots x of side(m).
reciprocal(m) = numerator(subst(side(m), 'x, 'x + 1 / 'x - 2));

\\ Modulo a prime p, for m <= n, by one power of z. With k = n \ 2, along(n) is
\\ (z^(2k + 1) + 1) / (z^k (z + 1)) for even n and (z^(2k + 2) - 1) / (z^k (z^2 - 1)) for odd n.
\\ Reducing z^k - z^-k modulo the reciprocal polynomial would need a division, so the power is taken
\\ as u z + v over the half-degree ring, where z^2 = (x + 2) z - 1.
by_doubling(s, n, p) =
{
  my(y = Mod(Mod(1, p) * ('x + 2), s), a = 0 * y, b = a + 1, v);
  foreach (binary(n \ 2), bit,
    if (bit,
      v = y * b - 2 * a; a = a * v + 1; b *= v,
      v = 2 * b - y * a; a *= v; b = b * v - 1));
  lift(polresultant(s, lift(if (n % 2, b, b - a))));
}

\\ z^k = U(k) z - U(k - 1), so a power of z modulo the reciprocal polynomial holds U(k). As
\\ U(k) = the sum of c(i) U(i) over its coefficients c, `basis` maps them to U(k) modulo side(m).
lucas_basis(m) =
{
  my(d = m \ 2, s = side(m), u = vector(2 * d + 1));
  u[2] = 1;
  for (i = 3, #u, u[i] = (('x + 2) * u[i - 1] - u[i - 2]) % s);
  [Mat(vector(2 * d, i, Colrev(u[i + 1] - u[i], d))), Mat(vector(2 * d, i, Colrev(u[i + 1], d)))];
}

by_powering(data, n, p) =
{
  my(one = Mod(1, p), power = liftall(Mod(one * 'x, one * data[2])^(n \ 2)));
  my(value = Polrev(data[3][n % 2 + 1] * Colrev(power, poldegree(data[2]))));
  lift(polresultant(one * data[1], one * value));
}

\\ tilecount batch FILE --columns m,n,mod, for lines of "m n p" with p prime
batch(file) =
{
  my(known = Map(), data);
  foreach (readstr(file), line,
    my([a, b, p] = apply(eval, strsplit(line, " ")), m = min(a, b), n = max(a, b));
    if (m * n % 2, print(0); next);
    if (m < 2, print(1); next);
    if (!mapisdefined(known, m, &data),
      mapput(known, m, data = [side(m), reciprocal(m), lucas_basis(m)]));
    print(by_powering(data, n, p)));
}
