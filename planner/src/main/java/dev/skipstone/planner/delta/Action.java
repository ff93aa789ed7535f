package dev.skipstone.planner.delta;

/**
 * One entry of the log.
 *
 * @param kind such as {@code add} or {@code metaData}
 * @param body its fields, shaped as {@link Json} gives them
 */
record Action(String kind, Object body) {}
