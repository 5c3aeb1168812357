package dev.weir.samples.saas;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

/** Streams an answer whose cost is known only at its end, as a language model's is. */
@RestController
final class ChatController {
  private static final int LONGEST_ANSWER = 50;
  private static final Duration TIME_FOR_A_TOKEN = Duration.ofMillis(5);

  record Question(int maxTokens) {}

  /** The whole answer is charged, also if the client does not stay for it. */
  @PostMapping("/api/chat")
  StreamingResponseBody chat(@RequestBody Question question, HttpServletRequest request) {
    CompletableFuture<Integer> cost = new CompletableFuture<>();
    request.setAttribute("tokens", cost);
    return out -> {
      int tokens = Math.min(question.maxTokens(), LONGEST_ANSWER);
      try {
        for (int i = 0; i < tokens; i++) {
          out.write("word ".getBytes(UTF_8));
          out.flush();
          LockSupport.parkNanos(TIME_FOR_A_TOKEN.toNanos());
        }
      } finally {
        cost.complete(tokens);
      }
    };
  }
}
