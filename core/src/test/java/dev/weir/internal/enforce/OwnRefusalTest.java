package dev.weir.internal.enforce;

import static dev.weir.internal.enforce.Site.get;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What a limit's own {@code refusal} changes. */
class OwnRefusalTest {
  private final Site site =
      new Site(
          """
          http: {refusal: {status: 503, body: 'wait {retry-after}'}}
          limits:
            all: {http: /**, rate: 100/h, refusal: {status: 418}}
            status: {http: /status, rate: 0/s, refusal: {status: 403}}
            body: {http: /body, rate: 1/h, algorithm: fixed-window, refusal: {body: '{"by": "{limit}"}'}}
            keyed: {http: /keyed, rate: 1/h, key: "query:k", on-missing-key: reject, refusal: {status: 402}}
            plain: {http: /plain, rate: 0/s}
          """);

  @Test
  void theLimitThatRefusesAnswersAndTakesWhatItLacksFromTheHttpSection() {
    assertThat(summary("/status")).isEqualTo("403 text/plain;charset=utf-8 wait 0");
    assertThat(summary("/plain")).isEqualTo("503 text/plain;charset=utf-8 wait 0");

    site.send(get("/body"));
    assertThat(summary("/body")).isEqualTo("503 application/json {\"by\": \"body\"}");
  }

  @Test
  void aMissingKeyIsStillABadRequest() {
    assertThat(summary("/keyed")).startsWith("400 application/problem+json");
  }

  @Test
  void a403ThatNoWaitWillEndDoesNotSpeakOfTooManyRequests() {
    Site closed = new Site("limits: {a: {http: /**, rate: 0/s, refusal: {status: 403}}}");

    assertThat(closed.send(get("/")).text())
        .startsWith("{\"type\":\"about:blank\",\"title\":\"Forbidden\",\"status\":403,");
  }

  private String summary(String path) {
    Site.Reply reply = site.send(get(path));
    return reply.status() + " " + reply.contentType() + " " + reply.text();
  }
}
