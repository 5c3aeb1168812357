package dev.weir.internal.enforce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.internal.rules.request.Response;
import dev.weir.internal.support.Durations;
import dev.weir.internal.support.Quoting;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * How refusals are sent.
 *
 * @param status in place of 429
 * @param body in place of Weir's for a 429, with {@code {limit}} and {@code {retry-after}} filled
 *     in
 * @param contentType that body's
 */
public record RefusalFormat(int status, Optional<String> body, String contentType) {
  public static final int DEFAULT_STATUS = Refusal.TOO_MANY_REQUESTS;

  private static final String TYPES = "https://iana.org/assignments/http-problem-types#";
  private static final String PAGE =
      """
      <!doctype html>
      <html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
      <title>%1$s</title>
      <body style="font: 1.1rem system-ui; max-width: 34rem; margin: 20vh auto; padding: 1rem">
      <h1>%1$s</h1><p>%2$s</p></body></html>
      """;

  /** Answers with a page if the request's {@code Accept} lines begin as a browser's do. */
  void send(Refusal refusal, List<String> accepted, Response response) throws IOException {
    String seconds =
        refusal.retryable() ? Long.toString(Durations.wholeSeconds(refusal.retryMillis())) : "0";
    if (refusal.retryable()) {
      response.setHeader("Retry-After", seconds);
    }
    response.setHeader("Cache-Control", "no-store");
    boolean spent = refusal.status() == Refusal.TOO_MANY_REQUESTS;
    int code = spent ? status : refusal.status();
    if (spent && body.isPresent()) {
      String text =
          body.get().replace("{retry-after}", seconds).replace("{limit}", escaped(refusal.limit()));
      response.send(code, contentType, text.getBytes(UTF_8));
    } else if (!accepted.isEmpty() && accepted.get(0).startsWith("text/html")) {
      String page = PAGE.formatted(title(refusal), Quoting.html(refusal.detail()));
      response.send(code, "text/html;charset=utf-8", page.getBytes(UTF_8));
    } else {
      response.send(code, "application/problem+json", problem(refusal, code).getBytes(UTF_8));
    }
  }

  private String escaped(String text) {
    if (contentType.contains("json")) {
      String quoted = Quoting.json(text);
      return quoted.substring(1, quoted.length() - 1);
    }
    return contentType.contains("ml") ? Quoting.html(text) : text;
  }

  private static String problem(Refusal refusal, int status) {
    String type =
        switch (refusal.status()) {
          case Refusal.TOO_MANY_REQUESTS -> TYPES + "quota-exceeded";
          case Refusal.UNAVAILABLE -> TYPES + "temporary-reduced-capacity";
          default -> "about:blank";
        };
    return "{\"type\":\""
        + type
        + "\",\"title\":\""
        + title(refusal)
        + "\",\"status\":"
        + status
        + ",\"detail\":"
        + Quoting.json(refusal.detail())
        + ",\"violated-policies\":["
        + Quoting.json(refusal.limit())
        + "]}\n";
  }

  private static String title(Refusal refusal) {
    return switch (refusal.status()) {
      case Refusal.TOO_MANY_REQUESTS -> "Too Many Requests";
      case Refusal.UNAVAILABLE -> "Service Unavailable";
      case 413 -> "Content Too Large";
      default -> "Bad Request";
    };
  }
}
