package dev.skipstone.planner.predicate;

/** What metadata proves about the rows of a zone. SOME is always safe. */
public enum Match {
  NONE,
  SOME,
  ALL
}
