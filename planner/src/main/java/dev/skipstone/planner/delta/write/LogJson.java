package dev.skipstone.planner.delta.write;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.skipstone.io.ErrorCode;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.internal.json.JsonUtils;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON of commit files: one action on each line. */
final class LogJson {
  private static final JsonMapper MAPPER =
      JsonMapper.builder().enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN).build();

  private LogJson() {}

  static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  static ObjectNode object(Map<String, ? extends @Nullable String> entries) {
    ObjectNode json = object();
    entries.forEach(json::put);
    return json;
  }

  static String write(JsonNode json) {
    try {
      return MAPPER.writeValueAsString(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String line(String action, JsonNode json) {
    return write(object().set(action, json));
  }

  static String line(String action, Row row) {
    return line(action, of(row));
  }

  static JsonNode of(Row row) {
    try {
      return MAPPER.readTree(JsonUtils.rowToJson(row));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<JsonNode> actions(byte[] commit, String path) {
    try (MappingIterator<JsonNode> lines = MAPPER.readerFor(JsonNode.class).readValues(commit)) {
      return lines.readAll();
    } catch (IOException e) {
      throw ErrorCode.CORRUPT_FILE
          .error("Cannot read the commit %s: it is not valid JSON. Restore the file.", path)
          .causedBy(e);
    }
  }
}
