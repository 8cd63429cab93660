// The heavy steps of an encoder layer, for processors with AVX-512 VNNI and BF16.
// Matrices are row-major bfloat16 unless their type says otherwise. kernels.py checks the shapes.
#include <immintrin.h>
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint16_t half;
// Two numbers that are neighbours along the summed axis, as the BF16 instruction takes them.
typedef uint32_t __attribute__((may_alias)) pair;
typedef int64_t count;

// A tile of 6 rows by 4 vectors of 16 fills the registers.
enum { ROWS = 6, LANES = 16, PANEL = 64, CHUNK = 256, CACHED_BYTES = 400000 };

#define INLINE static inline __attribute__((always_inline))
#define EACH(i, n) for (count i = 0; i < (n); i++)
#define STEP(i, n, step) for (count i = 0; i < (n); i += (step))
#define UNROLLED(i, n) _Pragma("GCC unroll 6") for (int i = 0; i < (n); i++)
#define ALL _mm512_set1_ps

INLINE count least(count a, count b) { return a < b ? a : b; }
INLINE count rounded_up(count n, count unit) { return (n + unit - 1) / unit * unit; }
static void *room(count bytes) { return aligned_alloc(64, rounded_up(bytes, 64)); }

INLINE __m512i widened(const half *from) {
    return _mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)from));
}
INLINE __m512 load(const half *from) { return (__m512)_mm512_slli_epi32(widened(from), 16); }
INLINE void store(half *to, __m512 values) {
    _mm256_storeu_si256((__m256i *)to, (__m256i)_mm512_cvtneps_pbh(values));
}

// 2 to a whole power, times a Taylor series for the rest.
INLINE __m512 exponential(__m512 x) {
    __m512 power = _mm512_max_ps(x, ALL(-60)) * (float)M_LOG2E;
    __m512 whole = _mm512_roundscale_ps(power, 0), r = (power - whole) * (float)M_LN2;
    return _mm512_scalef_ps(1 + r * (1 + r * (0.5f + r * (1.f / 6 + r * (1.f / 24)))), whole);
}

// Interleaves each two rows. An odd last row is paired with zeros.
static void pair_rows(const half *from, count stride, count rows, count width, pair *to, count to_stride) {
    STEP(row, rows, 2) STEP(at, width, LANES) {
        const half *first = from + row * stride + at;
        __m512i second = row + 1 < rows ? (__m512i)load(first + stride) : _mm512_setzero_si512();
        _mm512_storeu_si512(to + row / 2 * to_stride + at, widened(first) | second);
    }
}

// The same for the transpose of a matrix, whose pairs lie side by side already.
static void pair_columns(const half *from, count stride, count rows, count width, pair *to, count to_stride) {
    STEP(first, rows, LANES) EACH(at, width / 2)
        for (count row = first; row < least(first + LANES, rows); row++)
            to[at * to_stride + row] = ((const pair *)(from + row * stride))[at];
}

// The left side of a product. Swapping the strides of paired rows gives their transpose.
typedef struct { const pair *at; count rows, row_stride, pair_stride; } Left;

INLINE Left plain(const half *at, count rows, count stride) { return (Left){(const pair *)at, rows, stride / 2, 1}; }
INLINE Left transposed(const pair *at, count rows, count stride) { return (Left){at, rows, 1, stride}; }

INLINE void add_tile(__m512 sums[ROWS][4], int vectors, Left left, count row, const pair *right, count stride, count pairs) {
    const pair *rows[ROWS];
    UNROLLED(r, ROWS) rows[r] = left.at + least(row + r, left.rows - 1) * left.row_stride;
    EACH(k, pairs) {
        __m512bh columns[4];
        UNROLLED(v, vectors) columns[v] = (__m512bh)_mm512_loadu_si512(right + k * stride + v * LANES);
        UNROLLED(r, ROWS) {
            __m512bh factor = (__m512bh)_mm512_set1_epi32(rows[r][k * left.pair_stride]);
            UNROLLED(v, vectors) sums[r][v] = _mm512_dpbf16_ps(sums[r][v], factor, columns[v]);
        }
    }
}

typedef enum { SET_HALVES, SET_FLOATS, ADD_FLOATS } Writing;

INLINE void multiply_panel(int vectors, Left left, const pair *right, count stride, count pairs,
                           void *out, count column, count out_stride, Writing writing) {
    STEP(row, left.rows, ROWS) {
        __m512 sums[ROWS][4];
        UNROLLED(r, ROWS) UNROLLED(v, vectors) sums[r][v] = ALL(0);
        add_tile(sums, vectors, left, row, right + column, stride, pairs);
        UNROLLED(r, ROWS) if (row + r < left.rows) UNROLLED(v, vectors) {
            count at = (row + r) * out_stride + column + v * LANES;
            float *floats = (float *)out + at;
            if (writing == ADD_FLOATS) sums[r][v] += _mm512_loadu_ps(floats);
            if (writing == SET_HALVES) store((half *)out + at, sums[r][v]);
            else _mm512_storeu_ps(floats, sums[r][v]);
        }
    }
}

static void multiply(Left left, const pair *right, count width, count depth, void *out, count out_stride, Writing writing) {
    STEP(column, width, PANEL) UNROLLED(last, 4)
        if (least(width - column, PANEL) == (last + 1) * LANES)
            multiply_panel(last + 1, left, right, width, (depth + 1) / 2, out, column, out_stride, writing);
}

// Rounds a smoothed row to bytes, so that a value is `lowest + step * byte`.
static void round_row(const half *row, const float *smoothing, count width, uint8_t *bytes, float *lowest, float *step) {
    __m512 low = ALL(0), high = ALL(0);
    STEP(at, width, LANES) {
        __m512 values = load(row + at) * _mm512_loadu_ps(smoothing + at);
        low = _mm512_min_ps(low, values), high = _mm512_max_ps(high, values);
    }
    float least_value = _mm512_reduce_min_ps(low);
    float size = fmaxf((_mm512_reduce_max_ps(high) - least_value) / 255, 1e-30f), inverse = 1 / size;
    STEP(at, width, LANES) {
        __m512 levels = (load(row + at) * _mm512_loadu_ps(smoothing + at) - least_value) * inverse;
        _mm_storeu_si128((__m128i *)(bytes + at), _mm512_cvtusepi32_epi8(_mm512_cvtps_epi32(levels)));
    }
    *lowest = least_value, *step = size;
}

// out = rows @ matrix + reduced @ second + bias, where reduced = rows @ first.
// `matrix` is in panels of 64 columns, with 4 inputs side by side. `sums` has each column's sum.
// With `flipped`, `first` and `second` are given as their transposes.
void low_rank_product(const half *rows, count length, count inputs, count outputs, count rank,
                      const float *smoothing, const int8_t *matrix, const float *scales, const float *sums,
                      const half *first, const half *second, count flipped, const float *bias,
                      half *reduced, half *out) {
    pair *first_pairs = room(inputs * rank * 2), *second_pairs = room(outputs * rank * 2);
    if (flipped) pair_columns(first, inputs, rank, inputs, first_pairs, rank);
    else pair_rows(first, rank, inputs, rank, first_pairs, rank);
    STEP(column, outputs, PANEL) {
        pair *panel = second_pairs + column * rank / 2;
        if (flipped) pair_columns(second + column * rank, rank, PANEL, rank, panel, PANEL);
        else pair_rows(second + column, outputs, rank, PANEL, panel, PANEL);
    }
    count blocks = rounded_up(length * inputs / CACHED_BYTES + 1, omp_get_max_threads());
    count block = rounded_up(length / blocks + 1, ROWS);
#pragma omp parallel for
    STEP(start, length, block) {
        count size = least(block, length - start);
        uint8_t *bytes = room(block * inputs);
        float *lowest = room(block * 4), *steps = room(block * 4);
        STEP(row, size, ROWS) {
            const half *these = rows + (start + row) * inputs;
            EACH(r, ROWS) round_row(these + least(r, size - row - 1) * inputs, smoothing, inputs,
                                    bytes + (row + r) * inputs, lowest + row + r, steps + row + r);
            multiply(plain(these, least(ROWS, size - row), inputs), first_pairs, rank, inputs,
                     reduced + (start + row) * rank, rank, SET_HALVES);
        }
        STEP(column, outputs, PANEL) STEP(row, size, ROWS) {
            const int8_t *panel = matrix + column * inputs;
            // Each tile fetches a share of the next panel, and the place of its own results.
            const int8_t *ahead = panel + PANEL * inputs + least(row / ROWS, 15) * 4 * inputs;
            UNROLLED(r, ROWS) UNROLLED(line, 2)
                __builtin_prefetch(out + (start + row + r) * outputs + column + 32 * line, 1);
            __m512i whole[ROWS][4];
            UNROLLED(r, ROWS) UNROLLED(v, 4) whole[r][v] = _mm512_setzero_si512();
            STEP(k, inputs, 4) {
                __m512i columns[4];
                __builtin_prefetch(ahead + 4 * k, 0, 2);
                UNROLLED(v, 4) columns[v] = _mm512_loadu_si512(panel + (k * 4 + v * 4) * LANES);
                UNROLLED(r, ROWS) {
                    __m512i factor = _mm512_set1_epi32(*(const pair *)(bytes + (row + r) * inputs + k));
                    // As an intrinsic, GCC copies each sum to another register and back.
                    UNROLLED(v, 4) __asm__("vpdpbusd %2, %1, %0" : "+v"(whole[r][v]) : "v"(factor), "v"(columns[v]));
                }
            }
            __m512 tile[ROWS][4];
            UNROLLED(r, ROWS) UNROLLED(v, 4) {
                count at = column + v * LANES;
                tile[r][v] = _mm512_cvtepi32_ps(whole[r][v]) * steps[row + r] * _mm512_loadu_ps(scales + at)
                             + (lowest[row + r] * _mm512_loadu_ps(sums + at) + _mm512_loadu_ps(bias + at));
            }
            add_tile(tile, 4, plain(reduced + start * rank, size, rank), row, second_pairs + column * rank / 2, PANEL, rank / 2);
            UNROLLED(r, ROWS) if (row + r < size) UNROLLED(v, 4)
                store(out + (start + row + r) * outputs + column + v * LANES, tile[r][v]);
        }
        free(bytes), free(lowest), free(steps);
    }
    free(first_pairs), free(second_pairs);
}

// out = narrow.T @ wide, with the sums of the columns of `wide` as one more row.
void summed_products(const half *narrow, const half *wide, count length, count rank, count width, float *out) {
    pair *left = room((length + 1) * (rank + 1) * 2);
    pair_rows(narrow, rank, length, rank, left, rank + 1);
    EACH(row, (length + 1) / 2) left[row * (rank + 1) + rank] = 0x3f803f80;  // Two ones.
    const count tokens = CHUNK / 2, most_columns = 3 * CHUNK;
#pragma omp parallel for
    STEP(column, width, most_columns) {
        count columns = least(most_columns, width - column);
        pair *right = room(tokens * columns * 2);
        STEP(start, length, tokens) {
            count size = least(tokens, length - start);
            EACH(row, (size + 1) / 2) STEP(at, columns, PANEL)
                pair_rows(wide + (start + 2 * row) * width + column + at, width, least(2, size - 2 * row), PANEL,
                          right + at * tokens / 2 + row * PANEL, PANEL);
            STEP(at, columns, PANEL)
                multiply(transposed(left + start / 2 * (rank + 1), rank + 1, rank + 1), right + at * tokens / 2,
                         PANEL, size, out + column + at, width, start ? ADD_FLOATS : SET_FLOATS);
        }
        free(right);
    }
    free(left);
}

// Replaces each value with its GELU, and gives the slope there. Abramowitz and Stegun, 26.2.16.
void gelu(half *values, count length, half *slopes) {
#pragma omp parallel for
    STEP(at, length, LANES) {
        __m512 x = load(values + at), density = exponential(x * x * -0.5f) * 0.39894228f;
        __m512 t = _mm512_rcp14_ps(1 + 0.33267f * _mm512_abs_ps(x));
        __m512 tail = density * t * (0.4361836f + t * (-0.1201676f + t * 0.9372980f));
        __m512 below = _mm512_mask_sub_ps(tail, _mm512_cmp_ps_mask(x, ALL(0), _CMP_GT_OQ), ALL(1), tail);
        store(values + at, x * below);
        if (slopes) store(slopes + at, below + x * density);
    }
}

static void softmax(float *scores, count length, float scale, half *out) {
    count padded = rounded_up(length, LANES);
    for (count at = length; at < padded; at++) scores[at] = -1e30f;
    __m512 most = ALL(-1e30f), total = ALL(0);
    STEP(at, padded, LANES) most = _mm512_max_ps(most, _mm512_load_ps(scores + at));
    float peak = _mm512_reduce_max_ps(most);
    STEP(at, padded, LANES) total += *(__m512 *)(scores + at) = exponential((_mm512_load_ps(scores + at) - peak) * scale);
    float inverse = 1 / _mm512_reduce_add_ps(total);
    STEP(at, padded, LANES) store(out + at, _mm512_load_ps(scores + at) * inverse);
}

// Turns probabilities, given their gradient, into the gradient of their scores.
static void through_softmax(half *shares, const float *gradient, count padded, float scale) {
    __m512 total = ALL(0);
    STEP(at, padded, LANES) total += load(shares + at) * _mm512_load_ps(gradient + at);
    float mean = _mm512_reduce_add_ps(total);
    STEP(at, padded, LANES) store(shares + at, load(shares + at) * (_mm512_load_ps(gradient + at) - mean) * scale);
}

// Attention within each window, whose tokens run from one of `starts` to the next.
// Given the `gradient` of the result, `out` takes those of the queries, the keys and the values.
void attention(const half *queries, const half *keys, const half *values, const count *starts, count windows,
               count heads, count size, const half *gradient, half *out) {
    const count width = heads * size, whole = starts[windows] * width;
    const float scale = 1 / sqrtf(size);
#pragma omp parallel for
    EACH(window, windows) {
        count length = starts[window + 1] - starts[window], padded = rounded_up(length, LANES);
        float *scores = room(padded * padded * 4);
        half *shares = room(padded * padded * 2);
        pair *right = room(padded * size * 2), *paired_shares = room(padded * padded * 2);
        memset(right, 0, padded * size * 2);
        EACH(head, heads) {
            count at = starts[window] * width + head * size;
            pair_columns(keys + at, width, length, size, right, padded);
            multiply(plain(queries + at, length, width), right, padded, size, scores, padded, SET_FLOATS);
            EACH(row, length) softmax(scores + row * padded, length, scale, shares + row * padded);
            if (!gradient) {
                pair_rows(values + at, width, length, size, right, size);
                multiply(plain(shares, length, padded), right, size, length, out + at, width, SET_HALVES);
                continue;
            }
            Left by_key = transposed(paired_shares, length, padded);
            pair_rows(shares, padded, length, padded, paired_shares, padded);
            pair_rows(gradient + at, width, length, size, right, size);
            multiply(by_key, right, size, length, out + 2 * whole + at, width, SET_HALVES);

            pair_columns(values + at, width, length, size, right, padded);
            multiply(plain(gradient + at, length, width), right, padded, size, scores, padded, SET_FLOATS);
            EACH(row, length) through_softmax(shares + row * padded, scores + row * padded, padded, scale);
            pair_rows(keys + at, width, length, size, right, size);
            multiply(plain(shares, length, padded), right, size, length, out + at, width, SET_HALVES);

            pair_rows(shares, padded, length, padded, paired_shares, padded);
            pair_rows(queries + at, width, length, size, right, size);
            multiply(by_key, right, size, length, out + whole + at, width, SET_HALVES);
        }
        free(scores), free(shares), free(right), free(paired_shares);
    }
}
