#include "core/files/trace_name.h"

#include "core/base/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

/* Stands for any text within one part of a path. */
static const char WILDCARD[] = "\1";

void path_append(Path *path, Span part) {
    size_t length = strlen(path->text);
    path->is_too_long |= length + part.length >= sizeof path->text;
    if (path->is_too_long) {
        path->text[0] = '\0';
    } else {
        memcpy(path->text + length, part.data, part.length);
        path->text[length + part.length] = '\0';
    }
}

void path_add(Path *path, const char *part) {
    path_append(path, span_of(part));
}

bool names_a_descriptor(const char *path) {
    return starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") ||
           starts_with(path, "/proc/");
}

void path_follow_links(Path *path) {
    struct stat file;
    /* The kernel refuses to follow another user's link in a folder such as /tmp, and so do we. */
    if (stat(path->text, &file) != 0 && errno != ENOENT) {
        return;
    }
    for (int links = 0; links < MOST_LINKS && !names_a_descriptor(path->text); links++) {
        char target[PATH_MAX];
        ssize_t length = readlink(path->text, target, sizeof target);
        if (length <= 0) {
            return;
        }
        path->text[target[0] == '/' ? 0 : base_name(path->text) - path->text] = '\0';
        path_append(path, (Span){target, (size_t)length});
    }
}

static const char *pattern_of(TracePlace place) {
    return place.pattern[0] ? place.pattern : "trace.csv";
}

static bool needs_folder(TracePlace place) {
    return place.pattern[0] != '/' && place.folder[0];
}

bool place_has_code(TracePlace place, char code) {
    for (const char *at = place.pattern; (at = strchr(at, '%')) && at[1]; at += 2) {
        if (at[1] == code) {
            return true;
        }
    }
    return false;
}

typedef struct {
    const char *pid, *host, *rank, *suffix;
} Parts;

static void add_expanded(Path *path, Span pattern, const Parts *parts) {
    for (size_t i = 0; i < pattern.length; i++) {
        char code =
            (char)(pattern.data[i] == '%' && i + 1 < pattern.length ? pattern.data[i + 1] : 0);
        if (code == 'p') {
            path_add(path, parts->pid);
        } else if (code == 'h') {
            path_add(path, parts->host);
        } else if (code == 'r') {
            path_add(path, parts->rank[0] ? parts->rank : "0");
        } else {
            path_append(path, (Span){pattern.data + i, 1});
        }
        i += code && strchr("phr%", code);
    }
}

static void add_parts(Path *path, TracePlace place, const Parts *parts) {
    const char *pattern = pattern_of(place);
    const char *extension = strrchr(base_name(pattern), '.');
    extension = extension ? extension : pattern + strlen(pattern);
    if (needs_folder(place)) {
        path_add(path, place.folder);
        path_add(path, "/");
    }
    add_expanded(path, (Span){pattern, (size_t)(extension - pattern)}, parts);
    /* Appends are not atomic on shared file systems, so ranks never share a file. */
    if (parts->rank[0] && !place_has_code(place, 'r') && !starts_with(pattern, "/dev/null")) {
        path_add(path, ".");
        path_add(path, parts->rank);
    }
    path_add(path, parts->suffix);
    add_expanded(path, span_of(extension), parts);
}

void add_trace_path(Path *path, TracePlace place, TraceName name) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    char suffix[] = "-00000000";
    for (size_t i = 1; suffix[i]; i++) {
        suffix[i] = "0123456789abcdef"[name.alternative >> (64 - 4 * i) & 15];
    }
    Digits pid = digits_of(name.pid);
    add_parts(path, place,
              &(Parts){pid.text, name.host ? name.host : host, name.rank,
                       name.alternative ? suffix : ""});
}

void add_whole_pattern(Path *path, TracePlace place) {
    if (needs_folder(place)) {
        for (const char *at = place.folder; *at; at++) {
            path_append(path, *at == '%' ? span_of("%%") : (Span){at, 1});
        }
        path_add(path, "/");
    }
    path_add(path, pattern_of(place));
}

static bool fits(Span wanted, const char *name) {
    size_t at = 0;
    size_t after_wildcard = 0;
    const char *retry = NULL;
    while (*name) {
        if (at < wanted.length && wanted.data[at] == *WILDCARD) {
            after_wildcard = ++at;
            retry = name;
        } else if (at < wanted.length && wanted.data[at] == *name) {
            at++;
            name++;
        } else if (retry) {
            at = after_wildcard;
            name = ++retry;
        } else {
            return false;
        }
    }
    return at + strspn(wanted.data + at, WILDCARD) >= wanted.length;
}

typedef struct {
    Path path;
    PathVisitor *visit;
    void *context;
} PathWalk;

/* NOLINTNEXTLINE(misc-no-recursion): once for each part that has a wildcard. */
static void walk_on(PathWalk *walk, const char *rest) {
    const char *wildcard = strchr(rest, *WILDCARD);
    if (!wildcard) {
        struct stat file;
        path_add(&walk->path, rest);
        if (lstat(walk->path.text, &file) == 0) {
            walk->visit(walk->path.text, walk->context);
        }
        return;
    }
    const char *slash = memrchr(rest, '/', (size_t)(wildcard - rest));
    const char *start = slash ? slash + 1 : rest;
    Span part = {start, strcspn(start, "/")};
    path_append(&walk->path, (Span){rest, (size_t)(start - rest)});
    size_t length = strlen(walk->path.text);
    Directory folder = {
        .descriptor = open(length > 0 ? walk->path.text : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    for (const char *name; !walk->path.is_too_long && (name = directory_next(&folder));) {
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && fits(part, name)) {
            path_add(&walk->path, name);
            walk_on(walk, part.data + part.length);
            walk->path.text[length] = '\0';
        }
    }
    if (folder.descriptor >= 0) {
        close(folder.descriptor);
        return;
    }
    /* A folder that cannot be listed may still hold the plain name. */
    path_append(&walk->path, (Span){start, (size_t)(wildcard - start)});
    walk_on(walk, wildcard + 1);
}

void visit_trace_paths(TracePlace place, const char *ending, PathVisitor *visit, void *context) {
    Path wanted = {0};
    add_parts(&wanted, place,
              &(Parts){WILDCARD, WILDCARD, place_has_code(place, 'r') ? WILDCARD : "", WILDCARD});
    path_add(&wanted, ending);
    walk_on(&(PathWalk){.visit = visit, .context = context}, wanted.text);
}
