/* Polynomials, written by coefficients.py. */

/* (exp x - 1 - x) / x^2, for |x| up to (log 2) / 2. */
INLINE real exp_tail(real x)
{
    real square = x * x;
    real even = (real)(0x1.289184013c6bbp-22);
    even = fma(even, square, (real)(0x1.a019b90e3c799p-16));
    even = fma(even, square, (real)(0x1.6c16c1788b9a4p-10));
    even = fma(even, square, (real)(0x1.5555555553d63p-5));
    even = fma(even, square, (real)(0x1.0000000000001p-1));
    real odd = (real)(0x1.af4de76a90952p-26);
    odd = fma(odd, square, (real)(0x1.71de023288d0bp-19));
    odd = fma(odd, square, (real)(0x1.a01a01abe7b65p-13));
    odd = fma(odd, square, (real)(0x1.11111111100dcp-7));
    odd = fma(odd, square, (real)(0x1.5555555555557p-3));
    return fma(odd, x, even);
}

/* (2 atanh s - 2 s) / s^3 at x = s^2, up to 0.02944. */
INLINE real log_tail(real x)
{
    real square = x * x;
    real even = (real)(0x1.2b5c54b79ebe5p-3);
    even = fma(even, square, (real)(0x1.7462b79b52148p-3));
    even = fma(even, square, (real)(0x1.2492492dfb1eap-2));
    even = fma(even, square, (real)(0x1.5555555555558p-1));
    real odd = (real)(0x1.39fe065f9a7c5p-3);
    odd = fma(odd, square, (real)(0x1.c71c62da30b67p-3));
    odd = fma(odd, square, (real)(0x1.999999999527ep-2));
    return fma(odd, x, even);
}

/* -4 (atanh s) / s at x = s^2, up to 0.02944. */
INLINE real radius_series(real x)
{
    real square = x * x;
    real even = (real)(-0x1.e3af3ad9e99a7p-2);
    even = fma(even, square, (real)(-0x1.999a9c7c238c6p-1));
    even = fma(even, square, (real)(-0x1.0000000004a09p+2));
    real odd = (real)(-0x1.2432c3e5ab4afp-1);
    odd = fma(odd, square, (real)(-0x1.555554dae1ed5p+0));
    return fma(odd, x, even);
}

/* sin (pi a) / a at x = a^2, up to 1/4. */
INLINE real sine_series(real x)
{
    real square = x * x;
    real even = (real)(0x1.501415064e8c8p-4);
    even = fma(even, square, (real)(0x1.466bc06b2b132p+1));
    even = fma(even, square, (real)(0x1.921fb54425679p+1));
    real odd = (real)(-0x1.cc9cc1c4f36c8p-8);
    odd = fma(odd, square, (real)(-0x1.32d12f1f6bcbdp-1));
    odd = fma(odd, square, (real)(-0x1.4abbce51cbc8ep+2));
    return fma(odd, x, even);
}

/* cos (pi a) at x = a^2, up to 1/4. */
INLINE real cosine_series(real x)
{
    real square = x * x;
    real even = (real)(0x1.e258b04e4232ep-10);
    even = fma(even, square, (real)(0x1.e1f24de6039fdp-3));
    even = fma(even, square, (real)(0x1.03c1f06d774ebp+2));
    even = fma(even, square, (real)(0x1.fffffffffe59cp-1));
    real odd = (real)(-0x1.a651c212830f4p-6);
    odd = fma(odd, square, (real)(-0x1.55d3c04988d61p+0));
    odd = fma(odd, square, (real)(-0x1.3bd3cc9b937a5p+2));
    return fma(odd, x, even);
}
