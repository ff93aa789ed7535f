package dev.skipstone.catalog.glue;

import static org.assertj.core.api.Assertions.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GlueTest extends GlueContract {
  private GlueMock glue;

  @Override
  int startGlue() throws IOException {
    glue = new GlueMock();
    return glue.port();
  }

  @AfterEach
  void behave() {
    glue.denies = false;
    glue.refusesExpressions = false;
  }

  @AfterAll
  void stop() {
    glue.close();
  }

  private Set<String> pushed(String filter) {
    glue.expressions.clear();
    query("SELECT id FROM lake.logs.flows WHERE " + filter);
    return Set.copyOf(glue.expressions);
  }

  @Test
  void pushesOnlyWhatIsSafe() {
    assertThat(pushed("region IN ('us', 'eu') AND id > 1"))
        .containsExactly("region IN ('eu', 'us')");
    assertThat(pushed("year(day) = 2024"))
        .containsExactly("day >= '2024-01-01' AND day <= '2024-12-31'");
    assertThat(pushed("hour = 1 OR region = 'us'"))
        .singleElement()
        .asString()
        .contains("(hour = 1)", " OR ", "(region = 'us')");
    assertThat(pushed("region > '2024' AND region < 'b'")).containsExactly("region >= '2024'");
    assertThat(pushed("hour = 1 OR id = 1")).isEmpty();
    assertThat(pushed("region = 'x'' OR 1 = 1'")).isEmpty();
  }

  @Test
  void aRefusedExpressionCostsOnlyTime() {
    glue.refusesExpressions = true;
    assertThat(query("SELECT id FROM lake.logs.flows WHERE hour = 11")).isEqualTo("[[3]]");
  }

  @Test
  void deniedIsNotAbsent() {
    glue.denies = true;
    assertThatThrownBy(() -> query("FROM lake.logs.flows"))
        .hasMessageContainingAll("logs.flows", "access denied");
  }
}
