/* Polynomials, written by coefficients.py. */
#if PRECISION == 64
/* (exp x - 1 - x) / x^2, for x from -0.3466 to 0.3466. */
INLINE real exp_tail(real x)
{
    real even = (real)(0x1.2891834686c7ep-22);
    even = fma(even, x * x, (real)(0x1.a019b90eefe8ep-16));
    even = fma(even, x * x, (real)(0x1.6c16c1788b646p-10));
    even = fma(even, x * x, (real)(0x1.5555555553d64p-5));
    even = fma(even, x * x, (real)(0x1.0000000000001p-1));
    real odd = (real)(0x1.af38a71a18cb9p-26);
    odd = fma(odd, x * x, (real)(0x1.71de0daf7a6ccp-19));
    odd = fma(odd, x * x, (real)(0x1.a01a01a7c3d59p-13));
    odd = fma(odd, x * x, (real)(0x1.11111111109b4p-7));
    odd = fma(odd, x * x, (real)(0x1.5555555555556p-3));
    return fma(odd, x, even);
}

/* The same, for x from -0.2 to 0.2. */
INLINE real short_exp_tail(real x)
{
    real even = (real)(0x1.a078bb66f7ccfp-16);
    even = fma(even, x * x, (real)(0x1.6c16b7f2cc857p-10));
    even = fma(even, x * x, (real)(0x1.55555555f08f5p-5));
    even = fma(even, x * x, (real)(0x1.fffffffffff9dp-2));
    real odd = (real)(0x1.72231d6789dd1p-19);
    odd = fma(odd, x * x, (real)(0x1.a019fabc66ffbp-13));
    odd = fma(odd, x * x, (real)(0x1.111111114981fp-7));
    odd = fma(odd, x * x, (real)(0x1.5555555555543p-3));
    return fma(odd, x, even);
}

/* (2 atanh s - 2 s) / s^3 at x = s^2, for x from 0 to 0.02944. */
INLINE real log_tail(real x)
{
    real sum = (real)(0x1.2b58f4c8d5f63p-3);
    sum = fma(sum, x, (real)(0x1.39fe52a20dc69p-3));
    sum = fma(sum, x, (real)(0x1.7462b5152e8a6p-3));
    sum = fma(sum, x, (real)(0x1.c71c62e40b94ep-3));
    sum = fma(sum, x, (real)(0x1.2492492df26cep-2));
    sum = fma(sum, x, (real)(0x1.99999999952d8p-2));
    sum = fma(sum, x, (real)(0x1.5555555555558p-1));
    return sum;
}

/* -2 (atanh s) / (s log 2) at x = s^2, for x from 0 to 0.02944. */
INLINE real halvings_series(real x)
{
    real sum = (real)(-0x1.5ce421557bb1fp-2);
    sum = fma(sum, x, (real)(-0x1.a58dc808b5a9bp-2));
    sum = fma(sum, x, (real)(-0x1.27777f53b91d4p-1));
    sum = fma(sum, x, (real)(-0x1.ec709d13af6cep-1));
    sum = fma(sum, x, (real)(-0x1.71547652bed2p+1));
    return sum;
}

/* See real_normal_cdf; x = 2 u - 1, for x from -1 to 0.82. */
INLINE real tail_series(real x)
{
    real even = (real)(0x1.670d43258f507p-30);
    even = fma(even, x * x, (real)(-0x1.f43039c713b44p-30));
    even = fma(even, x * x, (real)(-0x1.263bed57c9453p-25));
    even = fma(even, x * x, (real)(0x1.69bdd15c18422p-22));
    even = fma(even, x * x, (real)(-0x1.356e038e18a2p-19));
    even = fma(even, x * x, (real)(0x1.f43420d4120d5p-17));
    even = fma(even, x * x, (real)(-0x1.a21cba5d3146cp-14));
    even = fma(even, x * x, (real)(0x1.544a304810bdap-11));
    even = fma(even, x * x, (real)(-0x1.6a128ff06b6aep-10));
    even = fma(even, x * x, (real)(-0x1.ff58a94ec3b58p-4));
    even = fma(even, x * x, (real)(-0x1.3ea5a239b5919p-1));
    real odd = (real)(0x1.5b50f604e53f5p-28);
    odd = fma(odd, x * x, (real)(-0x1.41dc924c16262p-25));
    odd = fma(odd, x * x, (real)(0x1.6b2d85e758c8ap-23));
    odd = fma(odd, x * x, (real)(-0x1.5e41f4403197ap-21));
    odd = fma(odd, x * x, (real)(0x1.659f0c65e4444p-19));
    odd = fma(odd, x * x, (real)(-0x1.0a1d41a4a388fp-16));
    odd = fma(odd, x * x, (real)(0x1.5ce0bce017707p-13));
    odd = fma(odd, x * x, (real)(-0x1.391e190c075f5p-9));
    odd = fma(odd, x * x, (real)(0x1.02b2fa9eb75b4p-5));
    odd = fma(odd, x * x, (real)(0x1.460d09ea2efa3p-2));
    return fma(odd, x, even);
}

/* See quantile.cl, for x from -0.985 to 1.2. */
INLINE real quantile_series(real x)
{
    real even = (real)(0x1.4d6187273652cp-17);
    even = fma(even, x * x, (real)(-0x1.510ec7a24019fp-16));
    even = fma(even, x * x, (real)(0x1.d887d6a3ca055p-16));
    even = fma(even, x * x, (real)(-0x1.2b9222c020db7p-13));
    even = fma(even, x * x, (real)(0x1.c86fb380949a6p-10));
    even = fma(even, x * x, (real)(-0x1.546b6f61c2731p-8));
    even = fma(even, x * x, (real)(0x1.766c10da8446fp-6));
    even = fma(even, x * x, (real)(-0x1.91d29517d3154p-6));
    even = fma(even, x * x, (real)(0x1.86fc57c61e0e1p-3));
    even = fma(even, x * x, (real)(0x1.0e7509ed2b5edp-1));
    even = fma(even, x * x, (real)(0x1.9de3145b5917bp+1));
    real odd = (real)(-0x1.659e20c8de843p-15);
    odd = fma(odd, x * x, (real)(0x1.0ef7ef5d2f4aep-12));
    odd = fma(odd, x * x, (real)(-0x1.f4fa4a91ec514p-11));
    odd = fma(odd, x * x, (real)(0x1.3bb9b1be34f1dp-9));
    odd = fma(odd, x * x, (real)(-0x1.a147363d1d8c8p-8));
    odd = fma(odd, x * x, (real)(0x1.3bffe6fd0d5c3p-7));
    odd = fma(odd, x * x, (real)(-0x1.b7dc97f40206dp-6));
    odd = fma(odd, x * x, (real)(-0x1.4009e5130a0c9p-5));
    odd = fma(odd, x * x, (real)(-0x1.2ffb7f410cdd7p-3));
    odd = fma(odd, x * x, (real)(-0x1.213d2c62810fcp+1));
    return fma(odd, x, even);
}
#else
/* (exp x - 1 - x) / x^2, for x from -0.3466 to 0.3466. */
INLINE real exp_tail(real x)
{
    real sum = (real)(0x1.6d1106p-10F);
    sum = fma(sum, x, (real)(0x1.120b6cp-7F));
    sum = fma(sum, x, (real)(0x1.55551ap-5F));
    sum = fma(sum, x, (real)(0x1.5554dcp-3F));
    sum = fma(sum, x, (real)(0x1.p-1F));
    return sum;
}

/* The same, for x from -0.2 to 0.2. */
INLINE real short_exp_tail(real x)
{
    real sum = (real)(0x1.1153acp-7F);
    sum = fma(sum, x, (real)(0x1.55c9eap-5F));
    sum = fma(sum, x, (real)(0x1.55555p-3F));
    sum = fma(sum, x, (real)(0x1.ffffeep-2F));
    return sum;
}

/* (2 atanh s - 2 s) / s^3 at x = s^2, for x from 0 to 0.02944. */
INLINE real log_tail(real x)
{
    real sum = (real)(0x1.2ee65p-2F);
    sum = fma(sum, x, (real)(0x1.997c2ep-2F));
    sum = fma(sum, x, (real)(0x1.55555cp-1F));
    return sum;
}

/* -2 (atanh s) / (s log 2) at x = s^2, for x from 0 to 0.02944. */
INLINE real halvings_series(real x)
{
    real sum = (real)(-0x1.3107a4p-1F);
    sum = fma(sum, x, (real)(-0x1.ec5562p-1F));
    sum = fma(sum, x, (real)(-0x1.71547ap+1F));
    return sum;
}

/* See real_normal_cdf; x = 2 u - 1, for x from -1 to 0.82. */
INLINE real tail_series(real x)
{
    real sum = (real)(-0x1.0bae64p-14F);
    sum = fma(sum, x, (real)(0x1.2d0114p-13F));
    sum = fma(sum, x, (real)(0x1.43870cp-11F));
    sum = fma(sum, x, (real)(-0x1.376cbcp-9F));
    sum = fma(sum, x, (real)(-0x1.671896p-10F));
    sum = fma(sum, x, (real)(0x1.02acc6p-5F));
    sum = fma(sum, x, (real)(-0x1.ff5a1ap-4F));
    sum = fma(sum, x, (real)(0x1.460d18p-2F));
    sum = fma(sum, x, (real)(-0x1.3ea5a2p-1F));
    return sum;
}

/* See quantile.cl, for x from -0.985 to 1.2. */
INLINE real quantile_series(real x)
{
    real sum = (real)(0x1.804508p-19F);
    sum = fma(sum, x, (real)(0x1.76b9d8p-10F));
    sum = fma(sum, x, (real)(-0x1.5d2edp-9F));
    sum = fma(sum, x, (real)(-0x1.402f1cp-8F));
    sum = fma(sum, x, (real)(0x1.9de06cp-8F));
    sum = fma(sum, x, (real)(0x1.739f7ap-6F));
    sum = fma(sum, x, (real)(-0x1.9c1f12p-6F));
    sum = fma(sum, x, (real)(-0x1.90ce14p-6F));
    sum = fma(sum, x, (real)(-0x1.43c3ecp-5F));
    sum = fma(sum, x, (real)(0x1.86f4acp-3F));
    sum = fma(sum, x, (real)(-0x1.2fdeb4p-3F));
    sum = fma(sum, x, (real)(0x1.0e753ep-1F));
    sum = fma(sum, x, (real)(-0x1.213d3cp+1F));
    sum = fma(sum, x, (real)(0x1.9de314p+1F));
    return sum;
}
#endif

/* -2 (atanh s) / (s log 2) at x = s^2, for x from 0 to 0.02944. */
INLINE single short_halvings_series(single x)
{
    single sum = (single)(-0x1.3107a4p-1F);
    sum = single_fma(sum, x, (single)(-0x1.ec5562p-1F));
    sum = single_fma(sum, x, (single)(-0x1.71547ap+1F));
    return sum;
}

/* sqrt (2 log 2) sin (pi a) / a at x = a^2, for x from 0 to 0.25. */
INLINE single sine_series(single x)
{
    single sum = (single)(0x1.76824ap-4F);
    sum = single_fma(sum, x, (single)(-0x1.68ab76p-1F));
    sum = single_fma(sum, x, (single)(0x1.80517cp+1F));
    sum = single_fma(sum, x, (single)(-0x1.8568acp+2F));
    sum = single_fma(sum, x, (single)(0x1.d976f4p+1F));
    return sum;
}

/* sqrt (2 log 2) cos (pi a) at x = a^2, for x from 0 to 0.25. */
INLINE single cosine_series(single x)
{
    single sum = (single)(0x1.08dd32p-2F);
    sum = single_fma(sum, x, (single)(-0x1.9172f8p+0F));
    sum = single_fma(sum, x, (single)(0x1.31d188p+2F));
    sum = single_fma(sum, x, (single)(-0x1.73db8ap+2F));
    sum = single_fma(sum, x, (single)(0x1.2d6abep+0F));
    return sum;
}

/* See quantile.cl, for x from -0.985 to 1.2. */
INLINE single short_quantile_series(single x)
{
    single sum = (single)(0x1.804508p-19F);
    sum = single_fma(sum, x, (single)(0x1.76b9d8p-10F));
    sum = single_fma(sum, x, (single)(-0x1.5d2edp-9F));
    sum = single_fma(sum, x, (single)(-0x1.402f1cp-8F));
    sum = single_fma(sum, x, (single)(0x1.9de06cp-8F));
    sum = single_fma(sum, x, (single)(0x1.739f7ap-6F));
    sum = single_fma(sum, x, (single)(-0x1.9c1f12p-6F));
    sum = single_fma(sum, x, (single)(-0x1.90ce14p-6F));
    sum = single_fma(sum, x, (single)(-0x1.43c3ecp-5F));
    sum = single_fma(sum, x, (single)(0x1.86f4acp-3F));
    sum = single_fma(sum, x, (single)(-0x1.2fdeb4p-3F));
    sum = single_fma(sum, x, (single)(0x1.0e753ep-1F));
    sum = single_fma(sum, x, (single)(-0x1.213d3cp+1F));
    sum = single_fma(sum, x, (single)(0x1.9de314p+1F));
    return sum;
}
