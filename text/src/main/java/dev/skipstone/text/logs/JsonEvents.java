package dev.skipstone.text.logs;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.core.value.VariantJson;
import dev.skipstone.core.variant.VariantBuilder;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.text.TextPart;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Events in JSON: the values at the top, the elements of arrays there, and those of an object that
 * starts with an array of records, as CloudTrail, Azure Monitor and Microsoft Graph write. Any
 * further keys of such an object make one more event.
 */
final class JsonEvents implements Events {
  private static final String RECORDS = "Records";
  private static final Pattern AZURE_EXPORT =
      Pattern.compile("(?s)\\W*+records\"\\s*+:\\s*+\\[\\s*+\\{.*\"operationName\"");
  private static final String ODATA = "@odata.";
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(VariantBuilder.MAX_DEPTH)
                  .maxStringLength(VariantBuilder.MAX_BYTES)
                  .build())
          .build();

  /** Where the parser is between events, and the text that takes a new parser there. */
  private enum Place {
    TOP(""),
    ARRAY("["),
    RECORDS("{\"" + JsonEvents.RECORDS + "\":[");

    final String opening;

    Place(String opening) {
      this.opening = opening;
    }
  }

  private final TextPart part;
  private final String envelope;
  private final @Nullable LongConsumer dropped;
  private final @Nullable JsonRecovery recovery;
  private JsonParser parser;
  private Place place = Place.TOP;

  /** Where the event that is being read starts, or -1 before its first token. */
  private int startLine;

  /** With {@code dropped}, the line of a broken event goes there and is no error. */
  JsonEvents(TextPart part, InputStream utf8, String envelope, @Nullable LongConsumer dropped)
      throws IOException {
    this.part = part;
    this.envelope = envelope;
    this.dropped = dropped;
    this.recovery = dropped == null ? null : new JsonRecovery(utf8);
    this.parser = JSON.createParser(recovery == null ? utf8 : recovery.resume(""));
  }

  /** The key of the records, by a text's start. Other events have lists named "records" too. */
  static String envelopeOf(String start) {
    return AZURE_EXPORT.matcher(start.replace("\0", "")).lookingAt() ? "records" : RECORDS;
  }

  @Override
  public boolean next(VariantBuilder event) throws IOException {
    while (true) {
      try {
        return read(event);
      } catch (JsonProcessingException e) {
        if (recovery == null || dropped == null) {
          String problem =
              e.getOriginalMessage()
                  .replaceFirst("(?s)\\s*\\((start marker|for \\w+ starting).*", "");
          int line = parser.currentLocation().getLineNr();
          // An event that is cut short shows only in a later line.
          boolean isLate = place == Place.TOP && startLine > 0 && line > startLine;
          throw Events.broken(
                  part,
                  isLate ? startLine : line,
                  isLate ? problem + " (by line " + part.lineInFile(line) + ")" : problem)
              .causedBy(e);
        }
        long line = place == Place.TOP ? recovery.skipLines() : recovery.skipElement();
        if (line < 0) {
          throw ErrorCode.INVALID_VALUE
              .error(
                  "Cannot drop the broken event in %s: its quotes or brackets do not show where it ends. Correct it.",
                  part.file().path())
              .causedBy(e);
        }
        dropped.accept(line);
        event.clear();
        place = recovery.isAtEnd() ? Place.TOP : place;
        parser.close();
        parser = JSON.createParser(recovery.resume(place.opening));
        place = Place.TOP;
      }
    }
  }

  private boolean read(VariantBuilder event) throws IOException {
    while (true) {
      startLine = -1;
      if (recovery != null) {
        recovery.keepFrom(parser.currentLocation().getByteOffset());
      }
      JsonToken token = parser.nextToken();
      if (token == null) {
        return false;
      }
      if (place == Place.TOP) {
        startLine = parser.currentTokenLocation().getLineNr();
        if (token == JsonToken.START_ARRAY) {
          // A line of plain text may start with a bracket too.
          token = parser.nextToken();
          if (token == JsonToken.START_OBJECT) {
            place = Place.ARRAY;
            if (recovery != null) {
              recovery.keepFrom(parser.currentTokenLocation().getByteOffset());
            }
            VariantJson.read(parser, event);
            return true;
          }
          if (token == JsonToken.END_ARRAY) {
            continue;
          }
        }
        if (token != JsonToken.START_OBJECT) {
          throw new JsonParseException(
              parser, "Expected an object, but found " + ValueText.abbreviate(parser.getText()));
        }
        if (readObject(event, true)) {
          return true;
        }
      } else if (token != JsonToken.END_ARRAY) {
        VariantJson.read(parser, event);
        return true;
      } else {
        boolean hasMoreKeys = place == Place.RECORDS;
        place = Place.TOP;
        if (hasMoreKeys && readObject(event, false)) {
          return true;
        }
      }
    }
  }

  /** Reads an object from its start, or from after its records. False if that gave no event. */
  private boolean readObject(VariantBuilder event, boolean isAtStart) throws IOException {
    String key = parser.nextFieldName();
    if (key == null && !isAtStart) {
      return false;
    }
    event.begin();
    // A page of Microsoft Graph has annotations before its records.
    boolean isPage = false;
    while (key != null && parser.nextToken().isScalarValue() && key.startsWith(ODATA)) {
      event.field(event.key(key));
      VariantJson.read(parser, event);
      key = parser.nextFieldName();
      isPage = true;
    }
    if (isAtStart
        && parser.hasToken(JsonToken.START_ARRAY)
        && (isPage ? "value".equals(key) : RECORDS.equals(key) || envelope.equals(key))) {
      event.clear();
      place = Place.RECORDS;
      return false;
    }
    if (key != null) {
      event.field(event.key(key));
    }
    VariantJson.readRestOfObject(parser, event);
    return true;
  }
}
