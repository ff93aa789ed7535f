package dev.skipstone.expr.function;

/** Facts about a function's result. "The text" and "the list" are its first argument. */
public enum Property implements Trait {
  STRICT, // Null if any argument is, so a filter on it rejects an outer join's padding.
  ALWAYS_FAILS, // It has no value, so it can stand for one of any type.
  CATCHES_ERRORS, // No argument can make it fail.
  ARITHMETIC, // An operator on numbers that fails only by overflow.
  COMPARES, // Compares, searches, orders or hashes its arguments, so collations matter.
  ORDERS, // Puts values in order, which the bytes of variants are not.
  CHECKS_FIRST, // The first argument, or an error where that is null.
  CHANGES_CASE, // The text, but for the case of its letters.
  LOWERS_CASE, // The text in lower case, as ILIKE sees it.
  TAKES_PART, // One unbroken part of the text, ignoring case.
  TAKES_PREFIX, // The text's first n characters, if the last argument is a positive n.
  WRITES_SORTED_TEXT, // A timestamp as text that sorts as clocks do, in years of four digits.
  SHIFTS_ZONE, // From one timestamp to another, at most a zone's offset away.
  SUBTRACTS, // Of two timestamps, the time from the second to the first.
  EXTRACTS_DATE_PART, // The part of a moment that the first argument names.
  COUNTS_ELEMENTS, // The length of the list.
  GREATEST_ELEMENT, // The list's greatest element.
  FINDS_ELEMENT, // True only if the list has the second argument.
  FINDS_ANY_ELEMENT, // True only if the list has an element of the second list.
  FINDS_WORDS, // True if a text within the first argument has one of the terms that follow.
  TESTS_SUBNET, // True only if the text is an address in the CIDR block that follows.
  LISTS_TRUE_ARGUMENTS; // A list that is empty unless some argument is true.

  /** Whether the function with this canonical name has the property, for some calls at least. */
  public boolean isDeclaredBy(String function) {
    return FunctionCatalog.traits(function).containsKey(this);
  }
}
