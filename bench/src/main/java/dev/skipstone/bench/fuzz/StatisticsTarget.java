package dev.skipstone.bench.fuzz;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** The statistics of a file. They only save work, so none may be refused. */
final class StatisticsTarget extends TableTarget {
  StatisticsTarget(Path directory) {
    super(directory);
  }

  @Override
  List<byte[]> seeds() {
    try {
      return List.of(
          bytes(new ObjectMapper().readTree(action("add")).at("/add/stats").asText()),
          bytes(
              """
              {"numRecords":40,"tightBounds":false,"minValues":{"ratio":"-Infinity","amount":1e-2,"seen":"1970-01-01T01:00:00+01:00"},\
              "maxValues":{"ratio":NaN,"name":"\\ud83d","amount":"9.75","id":3.9e1},"nullCount":{"peer":{"ip":0},"tags":0}}"""));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  void feed(byte[] input) {
    write(
        commit(1),
        bytes(addWith("\"stats\":" + new TextNode(new String(input, StandardCharsets.UTF_8)))));
    queryTable();
  }
}
