package dev.weir.internal.cli.replay;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LineParserTest {
  private static final String START = "192.0.2.1 - - [10/Sep/2025:12:00:00 +0000] ";

  private final LineParser parser = new LineParser();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      192.0.2.1 - - [10/Sep/2025:12:00:00 +0000] "GET /a?b=c HTTP/2.0" 404 5 "-" "curl/8" | 192.0.2.1 |
      192.0.2.1 - ann lee [10/Sep/2025:05:00:00 -0700] "GET /a?b=c HTTP/1.0" 404 - | 192.0.2.1 | ann lee
      shop.example:443 192.0.2.1 - "" [10/Sep/2025:12:00:00 +0000] "GET /a?b=c HTTP/1.1" 404 5 "-" "-" | 192.0.2.1 |
      0:0:0:0:0:0:0:1 - ann [10/Sep/2025:17:30:00 +0530] "GET /a?b=c HTTP/1.1" 404 - | 0:0:0:0:0:0:0:1 | ann
      ::1 - - [2025-09-10T14:00:00+02:00] "GET /a?b=c HTTP/1.1" 404 5 | ::1 |
      """)
  void readsWhatNginxApacheAndTomcatWrite(String line, String peer, String user) {
    assertThat(parser.parse(line, 0))
        .extracting(
            Entry::time, Entry::peer, Entry::user, Entry::method, Entry::target, Entry::status)
        .containsExactly(
            Instant.parse("2025-09-10T12:00:00Z").toEpochMilli(), peer, user, "GET", "/a?b=c", 404);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\\x22", "\\\""})
  void anEscapedQuoteDoesNotEndAField(String quote) {
    String line = START + "\"GET / HTTP/1.1\" 200 5 \"-\" \"a" + quote + " b\" \"192.0.2.9\"\r";

    assertThat(List.of("Referer", "User-Agent", "X-Forwarded-For"))
        .map(parser.parse(line, 0)::header)
        .containsExactly(List.of(), List.of("a\" b"), List.of("192.0.2.9"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"-\" 408 -",
        "\"\" 400 0",
        "\"\\x16\\x03 \\x01\" 400 0",
        "\"GET null null\" 400 -"
      })
  void aRequestThatIsNotHttpIsUnreadable(String rest) {
    assertThat(parser.parse(START + rest, 0)).isNull();
  }

  @Test
  void aLineCutBeforeTheEndOfItsStatusIsUnreadable() {
    String line = START + "\"GET / HTTP/1.1\" 200";

    for (int end = 0; end < line.length(); end++) {
      assertThat(parser.parse(line.substring(0, end), 0)).isNull();
    }
  }
}
