// A small recommender, written the way first versions are. For each click it encodes the session,
// mixes in the user's context, and scores the catalogue.

#include <cblas.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { FEATURES = 128, HIDDEN = 256, ITEMS = 96, CANDIDATES = 64, TOPICS = 32 };
enum { SESSIONS = 4, CLICKS = 48 };

static float item_features[ITEMS][FEATURES];
static float trends[TOPICS][FEATURES];
static float item_weights[FEATURES][HIDDEN];
static float click_weights[FEATURES][HIDDEN];
static float trend_weights[FEATURES][HIDDEN];
static float ranking_weights[HIDDEN][HIDDEN];

static float noise(void) {
    static uint32_t state = 1;
    state = state * 1664525U + 1013904223U;
    return (float)(state >> 8) / (1 << 23) - 1;
}

static void fill(void *matrix, size_t bytes) {
    float *values = matrix;
    for (size_t i = 0; i < bytes / sizeof *values; i++)
        values[i] = noise() / 4;
}

static void dense(int rows, int inputs, const void *x, const void *weights, void *out) {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, HIDDEN, inputs, 1, x, inputs,
                weights, HIDDEN, 0, out, HIDDEN);
    float *values = out;
    for (int i = 0; i < rows * HIDDEN; i++)
        values[i] /= 1 + fabsf(values[i]);
}

static void add_mean(int rows, const void *matrix, float sum[HIDDEN]) {
    const float *values = matrix;
    for (int i = 0; i < rows * HIDDEN; i++)
        sum[i % HIDDEN] += values[i] / (float)rows;
}

static void encode_session(int length, const void *history, float user[HIDDEN]) {
    static float encoded[CLICKS][HIDDEN];
    dense(length, FEATURES, history, click_weights, encoded);
    add_mean(length, encoded, user);
}

static void follow_trends(float user[HIDDEN]) {
    static float encoded[TOPICS][HIDDEN];
    for (int topic = 0; topic < TOPICS; topic++)
        for (int i = 0; i < FEATURES; i++)
            trends[topic][i] += noise() / 150;
    dense(TOPICS, FEATURES, trends, trend_weights, encoded);
    add_mean(TOPICS, encoded, user);
}

static const float *embed_catalogue(void) {
    static float embedded[ITEMS * HIDDEN];
    dense(ITEMS, FEATURES, item_features, item_weights, embedded);
    return embedded;
}

static int rank_candidates(const float user[HIDDEN], const float *catalogue) {
    static float pairs[CANDIDATES][HIDDEN];
    static float scores[CANDIDATES][HIDDEN];
    for (int item = 0; item < CANDIDATES; item++)
        for (int i = 0; i < HIDDEN; i++)
            pairs[item][i] = user[i] * catalogue[item * HIDDEN + i] + noise();
    dense(CANDIDATES, HIDDEN, pairs, ranking_weights, scores);

    int best = 0;
    for (int item = 1; item < CANDIDATES; item++)
        if (scores[item][0] > scores[best][0])
            best = item;
    return best;
}

static int recommend(int length, const void *history) {
    float user[HIDDEN] = {0};
    encode_session(length, history, user);
    follow_trends(user);
    return rank_candidates(user, embed_catalogue());
}

int main(void) {
    fill(item_features, sizeof item_features);
    fill(trends, sizeof trends);
    fill(item_weights, sizeof item_weights);
    fill(click_weights, sizeof click_weights);
    fill(trend_weights, sizeof trend_weights);
    fill(ranking_weights, sizeof ranking_weights);

    static float history[CLICKS][FEATURES];
    for (int session = 1; session <= SESSIONS; session++) {
        int item = 0;
        for (int click = 0; click < CLICKS; click++) {
            fill(history[click], sizeof history[click]);
            item = recommend(click + 1, history);
        }
        printf("session %d: after %d clicks, recommend item %d\n", session, CLICKS, item);
    }
    return EXIT_SUCCESS;
}
