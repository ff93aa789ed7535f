package dev.skipstone.expr.function.library.text;

import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.text.CaseMapper;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Code points, accents and the order of characters. */
public final class CharacterFunctions {

  private CharacterFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares("ascii", "The code of the first character, or 0.", "ascii('A')")) {
      in.add("VARCHAR -> INTEGER")
          .longs(row -> row.length(0) == 0 ? 0 : row.text(0).codePointAt(0));
    }
    if (in.declares(
        "unicode ord codepoint", "The code of the first character, or -1.", "unicode('é')")) {
      in.add("VARCHAR -> INTEGER")
          .longs(row -> row.length(0) == 0 ? -1 : row.text(0).codePointAt(0));
    }
    if (in.declares("chr char", "The character with this code.", "chr(65)")) {
      in.add("BIGINT -> VARCHAR")
          .fails()
          .values(
              row -> {
                if (!Character.isValidCodePoint(row.clamped(0))
                    || Character.getType(row.clamped(0)) == Character.SURROGATE) {
                  throw row.invalid("no character has this code");
                }
                return Character.toString(row.clamped(0));
              });
    }
    if (in.declares(
        "reverse", "The characters, bytes or elements in reverse order.", "reverse('exe.dmc')")) {
      in.add("VARCHAR -> VARCHAR").values(row -> reverse(row.text(0)));
      in.add("BLOB -> BLOB")
          .values(
              row -> {
                byte[] reversed = new byte[row.length(0)];
                for (int i = 0; i < reversed.length; i++) {
                  reversed[i] = row.data(0)[row.end(0) - 1 - i];
                }
                return reversed;
              });
      in.add("LIST -> T").binds(call -> call.call("list_reverse", call.all()));
    }
    if (in.declares(
        "translate",
        "Replaces each character of the second string by its match in the third, or removes it.",
        "translate('h4x0r', '40', 'ao')",
        Property.COMPARES)) {
      in.add("VARCHAR, VARCHAR, VARCHAR -> VARCHAR").values(CharacterFunctions::translate);
    }
    if (in.declares(
        "initcap", "Each word with a capital and then lower case.", "initcap('access DENIED')")) {
      in.add("VARCHAR -> VARCHAR")
          .values(
              row ->
                  Patterns.WORD_START
                      .matcher(CaseMapper.lower(row.text(0)))
                      .replaceAll(match -> match.group().toUpperCase(Locale.ROOT)));
    }
    if (in.declares("strip_accents", "Without accents.", "strip_accents('café')")) {
      in.add("VARCHAR -> VARCHAR")
          .values(
              row ->
                  Normalizer.normalize(
                      Patterns.MARK
                          .matcher(Normalizer.normalize(row.text(0), Normalizer.Form.NFD))
                          .replaceAll(""),
                      Normalizer.Form.NFC));
    }
    if (in.declares(
        "nfc_normalize normalize", "In Unicode's composed normal form.", "nfc_normalize('café')")) {
      in.add("VARCHAR -> VARCHAR")
          .values(row -> Normalizer.normalize(row.text(0), Normalizer.Form.NFC));
    }
    if (in.declares(
        "length_grapheme",
        "The number of characters as a reader sees them.",
        "length_grapheme('café')")) {
      in.add("VARCHAR -> BIGINT")
          .longs(row -> Patterns.GRAPHEME.matcher(row.text(0)).results().count());
    }
  }

  /** Compiled only when a function needs one. */
  private static final class Patterns {
    static final Pattern GRAPHEME = Pattern.compile("\\X");
    static final Pattern MARK = Pattern.compile("\\p{M}");
    static final Pattern WORD_START = Pattern.compile("(?<!\\S)\\p{L}");
  }

  /** A letter keeps its accents, and an emoji its parts. */
  private static String reverse(String text) {
    if (text.chars().allMatch(c -> c < 0x80)) {
      return new StringBuilder(text).reverse().toString();
    }
    char[] reversed = new char[text.length()];
    for (Matcher grapheme = Patterns.GRAPHEME.matcher(text); grapheme.find(); ) {
      text.getChars(grapheme.start(), grapheme.end(), reversed, text.length() - grapheme.end());
    }
    return new String(reversed);
  }

  private static String translate(ArgumentRow row) {
    Map<Integer, Integer> places = row.parsed(1, CharacterFunctions::firstPlaces);
    int[] to = row.parsed(2, text -> text.codePoints().toArray());
    StringBuilder out = new StringBuilder();
    row.text(0)
        .codePoints()
        .forEach(
            c -> {
              Integer place = places.get(c);
              if (place == null || place < to.length) {
                out.appendCodePoint(place == null ? c : to[place]);
              }
            });
    return out.toString();
  }

  private static Map<Integer, Integer> firstPlaces(String text) {
    Map<Integer, Integer> places = new HashMap<>();
    int[] codePoints = text.codePoints().toArray();
    for (int i = 0; i < codePoints.length; i++) {
      places.putIfAbsent(codePoints[i], i);
    }
    return places;
  }
}
