package dev.skipstone.layout.index;

import dev.skipstone.planner.index.IndexKind;

/** One index, and how much of a snapshot it covers. */
public record IndexStatus(
    IndexKind kind,
    String column,
    IndexOptions options,
    int coveredFiles,
    int tableFiles,
    int segments,
    long bytes) {}
