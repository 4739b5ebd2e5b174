#include "shim/callers/r_objects.h"

#include "core/base/mix.h"

enum { MOST_SHOWN_NODES = 40, MOST_SEARCHED_NODES = 400, MOST_DEPTH = 24 };

const char *r_text(RValue value) {
    if (r_is(value, R_SYMBOL)) {
        value = value->name;
    } else if (r_is(value, R_STRINGS) && value->length > 0) {
        value = r_element(value, 0);
    }
    return r_is(value, R_CHARACTERS) ? r_elements(value) : "";
}

static RValue find_tagged(RValue pairs, const char *name) {
    for (; r_is(pairs, R_PAIRS); pairs = pairs->rest) {
        /* A variable's cell may hold a number in place of an object. */
        bool holds_number = pairs->header >> 48 != 0;
        if (strcmp(r_text(pairs->tag), name) == 0) {
            return holds_number ? NULL : pairs->first;
        }
    }
    return NULL;
}

RValue r_attribute(RValue value, const char *name) {
    return value ? find_tagged(value->attributes, name) : NULL;
}

RValue r_variable(RValue environment, const char *name) {
    if (!r_is(environment, R_ENVIRONMENT)) {
        return NULL;
    }
    RValue table = environment->table;
    bool is_hashed = r_is(table, R_LIST) && table->length > 0;
    return find_tagged(
        is_hashed ? r_element(table, pjw_hash(name) % table->length) : environment->bindings, name);
}

static bool is_list(RValue value) {
    return r_is(value, R_CALL) || r_is(value, R_PAIRS);
}

static bool is_scalar(RValue value, RType type) {
    return r_is(value, type) && value->length == 1;
}

/* NOLINTBEGIN(misc-no-recursion): each call uses up one of a few nodes or levels */
static uint64_t add_to_key(uint64_t key, RValue node, int *nodes_left) {
    if (is_scalar(node, R_REALS)) {
        uint64_t bits;
        memcpy(&bits, r_elements(node), sizeof bits);
        return mix(key, bits);
    }
    if (is_scalar(node, R_INTEGERS) || is_scalar(node, R_LOGICALS)) {
        return mix(key, (uint64_t) * (const int32_t *)r_elements(node));
    }
    /* Symbols are never freed. */
    key = mix(key, r_is(node, R_SYMBOL) ? (uintptr_t)node : 0);
    for (; is_list(node) && --*nodes_left > 0; node = node->rest) {
        key = add_to_key(key, node->first, nodes_left);
    }
    return key;
}

uint64_t r_expression_key(RValue expression) {
    return add_to_key(0, expression, &(int){MOST_SHOWN_NODES});
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(name, *names) != 0) {
        names++;
    }
    return *names != NULL;
}

static void add_node(Text *text, RValue node, int *nodes_left);

static void add_arguments(Text *text, RValue arguments, const char *brackets, int *nodes_left) {
    size_t half = strlen(brackets) / 2;
    text_append(text, (Span){brackets, half});
    for (const char *comma = ""; is_list(arguments); arguments = arguments->rest, comma = ", ") {
        text_add(text, comma);
        if (*nodes_left <= 0) {
            text_add(text, "...");
            break;
        }
        text_add(text, r_text(arguments->tag));
        text_add(text, r_text(arguments->tag)[0] ? " = " : "");
        add_node(text, arguments->first, nodes_left);
    }
    text_add(text, brackets + half);
}

static void add_call(Text *text, RValue call, int *nodes_left) {
    static const char *const tight[] = {"::", ":::", "$", "@", ":", "^", NULL};
    const char *name = r_is(call->first, R_SYMBOL) ? r_text(call->first) : "";
    RValue arguments = call->rest;
    bool is_operator = name[0] && strchr("%+-*/^<>=!&|~:$@", name[0]) && is_list(arguments);
    bool is_index = name[0] == '[' && is_list(arguments);
    if (strcmp(name, "{") == 0 || strcmp(name, "function") == 0) {
        text_add(text, name[0] == '{' ? "{...}" : "function(...) ...");
    } else if (is_index) {
        add_node(text, arguments->first, nodes_left);
        add_arguments(text, arguments->rest, name[1] ? "[[]]" : "[]", nodes_left);
    } else if (is_operator && is_list(arguments->rest)) {
        add_node(text, arguments->first, nodes_left);
        text_format(text, is_among(name, tight) ? "%s" : " %s ", name);
        add_node(text, arguments->rest->first, nodes_left);
    } else if (is_operator) {
        text_add(text, name);
        add_node(text, arguments->first, nodes_left);
    } else {
        if (strcmp(name, "(") != 0) {
            add_node(text, call->first, nodes_left);
        }
        add_arguments(text, arguments, "()", nodes_left);
    }
}

static void add_node(Text *text, RValue node, int *nodes_left) {
    bool has_room = --*nodes_left >= 0;
    if (has_room && r_is(node, R_CALL)) {
        add_call(text, node, nodes_left);
    } else if (r_is(node, R_SYMBOL)) {
        text_add(text, r_text(node));
    } else if (is_scalar(node, R_REALS)) {
        text_add_real(text, *(const double *)r_elements(node), 15);
    } else if (is_scalar(node, R_INTEGERS)) {
        text_format(text, "%dL", *(const int32_t *)r_elements(node));
    } else if (is_scalar(node, R_LOGICALS)) {
        int32_t value = *(const int32_t *)r_elements(node);
        text_add(text, value == INT32_MIN ? "NA" : (const char *[]){"FALSE", "TRUE"}[value != 0]);
    } else if (is_scalar(node, R_STRINGS)) {
        /* Strings are no part of a key, and may be the user's data. */
        text_add(text, "\"...\"");
    } else {
        text_add(text, r_is(node, R_NIL) ? "NULL" : "...");
    }
}

void r_add_expression(Text *text, RValue expression) {
    add_node(text, expression, &(int){MOST_SHOWN_NODES / 2});
}

typedef struct {
    RValue found;
    int count, nodes_left;
} ProductSearch;

static void find_products(RValue node, int depth, ProductSearch *search) {
    static const char *const primitives[] = {"%*%", "crossprod", "tcrossprod", ".Internal", ".Call",
                                             ".C",  ".Fortran",  ".External",  NULL};
    if (r_is(node, R_CALL) && is_among(r_text(node->first), primitives)) {
        search->found = node;
        search->count++;
    }
    search->nodes_left = depth == MOST_DEPTH ? 0 : search->nodes_left;
    for (; is_list(node) && --search->nodes_left > 0; node = node->rest) {
        find_products(node->first, depth + 1, search);
    }
}
/* NOLINTEND(misc-no-recursion) */

RValue r_only_product(RValue body) {
    ProductSearch search = {.nodes_left = MOST_SEARCHED_NODES};
    find_products(body, 0, &search);
    return search.count == 1 && search.nodes_left > 0 ? search.found : NULL;
}
