#include "miner/report/tidy_export.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "miner/base/units.h"
#include "miner/files/tidy/tidy.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The `site` cell of each picked site, by the site's key. The layout has no routine, so that joins
 * the name where nothing else tells two sites apart. */
static Map site_cells(const Findings *findings, const ReportOptions *options) {
    Map uses = {0};
    Map cells = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < findings->site_count; i++) {
            const Finding *finding = &findings->sites[i];
            const Site *site = finding->site;
            MapEntry *use =
                map_entry(&uses, fingerprint_bytes(fingerprint_bytes(0, span_of(finding->name)),
                                                   span_of(site->label)));
            use->number += pass == 0;
            if (pass == 0 || !report_picks(options, finding)) {
                continue;
            }
            Text name = {0};
            Text cell = {0};
            text_add(&name, finding->name);
            if (use->number > 1) {
                text_format(&name, " [%s]", routine_name(site->routine));
            }
            tidy_add_cell(&cell, text_string(&name));
            map_entry(&cells, site->key)->pointer = text_release(&cell);
            text_free(&name);
        }
    }
    map_free(&uses);
    return cells;
}

/* A site's sketched calls in one thread. */
typedef struct {
    uint64_t sequence, step; /* of the latest */
    const SketchRecord *latest[ROLE_COUNT];
} Lane;

typedef struct {
    FILE *out;
    Map cells;
    Map steps; /* process and site -> calls so far */
    Map lanes;
} Export;

static void write_value(FILE *out, const Text *lead, const char *stat, size_t index, double value) {
    bool whole = fabs(value) < 1e15 && value == round(value);
    (void)fprintf(out, whole ? "%s%s,%zu,%.0f\n" : "%s%s,%zu,%.9g\n", text_string(lead), stat,
                  index, value);
}

static bool grows_with_size(Stat stat) {
    return stat == STAT_L1 || stat == STAT_SUMSQ || stat == STAT_NNZ || stat == STAT_NAN ||
           stat == STAT_INF;
}

/* The layout has no place for the size of a sample, so its sums are scaled to the whole. */
static void write_values(FILE *out, const Text *lead, const Sketch *sketch, double elements) {
    double scale = sketch->stats[STAT_SEEN] > 0 ? elements / sketch->stats[STAT_SEEN] : 1;
    for (Stat stat = 0; stat < STAT_SEEN; stat++) {
        double value = sketch->stats[stat] * (grows_with_size(stat) ? scale : 1);
        bool is_rare = stat == STAT_NAN || stat == STAT_INF;
        if (isfinite(value) && !(is_rare && value == 0)) {
            write_value(out, lead, stat_names[stat], 0, value);
        }
    }
    for (SeriesKind kind = 0; kind < SERIES_COUNT; kind++) {
        for (size_t i = 0; i < sketch->series[kind].count; i++) {
            write_value(out, lead, series_names[kind], i,
                        sketch->series[kind].values[i] * (kind == SERIES_HIST ? scale : 1));
        }
    }
}

static void write_sketch(const Export *export, const Site *site, const SketchRecord *record,
                         uint64_t step) {
    Shape shape = record->shape;
    uint64_t elements = role_rows(shape, record->role) * role_columns(shape, record->role);
    elements =
        elements ? elements : (uint64_t)fmin(fmax(0, record->sketch.stats[STAT_SEEN]), 0x1p63);
    Text lead = {0};
    text_format(&lead, "%" PRIu64 ",%" PRIu64 ",cpu,", record->process, step);
    tidy_add_cell(&lead, site->label);
    text_format(&lead, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%s,%s,", shape.m, shape.k,
                shape.n, elements, (const char *)map_find(&export->cells, site->key)->pointer,
                role_name(record->role));
    write_values(export->out, &lead, &record->sketch, (double)elements);
    text_free(&lead);
}

static Lane *lane_of(Export *export, const KeptSketch *kept) {
    const SketchRecord *record = &kept->record;
    uint64_t stream = nonzero(mix(kept->site->key, record->process));
    MapEntry *entry = map_entry(&export->lanes, nonzero(mix(stream, record->thread)));
    bool is_new = !entry->pointer;
    Lane *lane = entry->pointer = is_new ? allocate(1, sizeof *lane) : entry->pointer;
    if (is_new || lane->sequence != record->sequence) {
        lane->sequence = record->sequence;
        lane->step = map_entry(&export->steps, stream)->number++;
    }
    return lane;
}

/* The shim leaves out the sketch of a factor that has not changed; here every call is whole. */
static void write_unchanged_factors(const Export *export, const Site *site, const Lane *lane,
                                    const SketchRecord *result) {
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        if (lane->latest[role] && lane->latest[role]->sequence != result->sequence) {
            SketchRecord factor = *lane->latest[role];
            factor.shape = result->shape;
            write_sketch(export, site, &factor, lane->step);
        }
    }
}

void render_tidy(const Findings *findings, const ReportOptions *options, FILE *out) {
    const Mining *mining = findings->mining;
    Export export = {.out = out, .cells = site_cells(findings, options)};
    for (TidyColumn column = 0; column < TIDY_COLUMN_COUNT; column++) {
        (void)fprintf(out, "%s%c", tidy_column_names[column], column == TIDY_VALUE ? '\n' : ',');
    }
    for (size_t i = 0; i < mining->sketch_count; i++) {
        const KeptSketch *kept = &mining->sketches[i];
        if (!map_find(&export.cells, kept->site->key)) {
            continue;
        }
        Lane *lane = lane_of(&export, kept);
        if (kept->record.role == ROLE_OUT && !mining->inexact) {
            write_unchanged_factors(&export, kept->site, lane, &kept->record);
        }
        write_sketch(&export, kept->site, &kept->record, lane->step);
        lane->latest[kept->record.role] = &kept->record;
    }
    map_free_with_pointers(&export.cells);
    map_free(&export.steps);
    map_free_with_pointers(&export.lanes);
}

/* Without the calls that did no work, which are never sketched. */
static CountRecord working_calls(const Site *site) {
    CountRecord sum = {0};
    for (size_t i = 0; i < site->shapes.count; i++) {
        count_record_add(&sum, &site->shapes.items[i]);
    }
    return sum;
}

void render_tidy_sites(const Findings *findings, const ReportOptions *options, FILE *out) {
    Map cells = site_cells(findings, options);
    StringSet names = {0};
    Map sums = {0};
    for (size_t i = 0; i < findings->site_count; i++) {
        const Site *site = findings->sites[i].site;
        const MapEntry *cell = map_find(&cells, site->key);
        CountRecord calls = working_calls(site);
        if (cell && calls.calls > 0) {
            string_set_add(&names, cell->pointer);
            count_record_add(
                map_item(&sums, fingerprint_bytes(0, span_of(cell->pointer)), sizeof calls),
                &calls);
        }
    }
    (void)fputs("site,flops\n", out);
    for (size_t i = 0; i < names.count; i++) {
        const CountRecord *sum =
            map_find(&sums, fingerprint_bytes(0, span_of(names.items[i])))->pointer;
        (void)fprintf(out, "%s,%.0f\n", names.items[i], (double)sum->flops / (double)sum->calls);
    }
    string_set_free(&names);
    map_free_with_pointers(&sums);
    map_free_with_pointers(&cells);
}

StringSet tidy_caveats(const Findings *findings, const ReportOptions *options,
                       bool has_sites_file) {
    StringSet caveats = {0};
    const Mining *mining = findings->mining;
    for (size_t i = 0; i < mining->sketch_count; i++) {
        const Sketch *sketch = &mining->sketches[i].record.sketch;
        if (!isnan(sketch->stats[STAT_OUTLIER]) && sketch->series[SERIES_CHAN_MAXABS].count == 0) {
            string_set_add(&caveats, "the export lacks the signals outlier, adj_ratio and pos_cv: "
                                     "their stats chan_maxabs, adj_sumsq and pos_sumsq need a "
                                     "trace recorded with OPSCOPE_SKETCH=all");
            break;
        }
    }
    uint64_t calls = 0;
    uint64_t sketched = 0;
    for (size_t i = 0; i < findings->site_count && !mining->inexact; i++) {
        if (report_picks(options, &findings->sites[i])) {
            calls += working_calls(findings->sites[i].site).calls;
            sketched += findings->sites[i].operands[ROLE_OUT].structure.sketches;
        }
    }
    if (sketched < calls) {
        string_set_format(
            &caveats,
            "the export holds only the %s sketched calls of %s, so it gives other cost "
            "shares, recur, drift and motifs; OPSCOPE_SKETCH=all sketches every call",
            show_count(sketched).text, show_count(calls).text);
    }
    if (mining->roster.failure_count > 0) {
        string_set_add(&caveats, "the program failed, which the tidy layout cannot say");
    }
    if (!findings->complete) {
        string_set_add(&caveats, "the trace is incomplete, which the tidy layout cannot say");
    }
    if (!has_sites_file) {
        string_set_add(&caveats, "the FLOPs per call go to FILE.sites, which needs -o FILE");
    }
    return caveats;
}
