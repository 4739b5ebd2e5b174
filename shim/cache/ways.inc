/* The ways to serve, in the order in which they are tried. way_NAME.c defines the Way way_NAME. */
WAY(whole)
WAY(factors)
WAY(lines)
