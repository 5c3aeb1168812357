package dev.weir.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weir.Weir;
import dev.weir.adapter.Call;
import dev.weir.adapter.MethodGuard;
import dev.weir.adapter.Permit;
import dev.weir.adapter.Refusal;
import dev.weir.annotation.RateLimit;
import dev.weir.annotation.RateLimitExceededException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link Weir#methodGuard}, without the agent. It is here since core lacks the annotation. */
class MethodGuardTest {
  @AutoClose private Weir weir;

  interface Mailer {
    @RateLimit(value = "2/d", key = "global")
    void send();

    void resend();
  }

  static class Outbox {
    public void send() {}

    public void resend() {}

    public void list() {}

    @RateLimit(value = "1/d", key = "global")
    public void unnamed() {}

    @RateLimit("2/fortnight")
    public void mistaken() {}
  }

  static class Smtp extends Outbox implements Mailer {}

  @BeforeEach
  void load(@TempDir Path directory) throws IOException {
    String rules = "limits: {again: {methods: '*.Mailer#resend', rate: 3/d, key: global}}";
    weir = Weir.load(Files.writeString(directory.resolve("weir.yaml"), rules));
  }

  @Test
  void annotationsAndRulesApplyToTheTargetsMethodWhereverItIsDeclared() throws Exception {
    assertThat(admitted(guard("send", Smtp.class))).isEqualTo(2);
    assertThat(admitted(guard("resend", Smtp.class))).isEqualTo(3);
    assertThat(guard("list", Smtp.class)).isNull();
    assertThat(guard("send", Outbox.class)).isNull();
  }

  @Test
  void aThrownRefusalBecomesAResponseThatNamesNoJavaClass() throws Exception {
    MethodGuard guard = guard("unnamed", Smtp.class);
    admitted(guard);
    Refusal refused = guard.acquire(null, null).refusal();
    Throwable thrown =
        new IllegalStateException(
            new RateLimitExceededException(refused.limit(), Duration.ofSeconds(7)));

    Refusal response = weir.guard().refusal(new Call() {}, thrown);
    assertThat(response.limit()).endsWith("Outbox#unnamed()");
    assertThat(response.headers()).containsEntry("Retry-After", "7");
    assertThat(new String(response.body(), UTF_8))
        .containsPattern("method-[0-9a-f]+")
        .doesNotContain("Outbox", "unnamed");
    assertThat(weir.guard().refusal(new Call() {}, new IllegalStateException())).isNull();
  }

  @Test
  void aMistakeInAnAnnotationNamesTheMethod() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> guard("mistaken", Smtp.class))
        .withMessageContainingAll("Outbox#mistaken()", "fortnight");
  }

  @Test
  void aMethodOfAnotherClassIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> guard("send", String.class))
        .withMessageContaining("java.lang.String has no method");
  }

  private MethodGuard guard(String method, Class<?> target) throws NoSuchMethodException {
    return weir.methodGuard(Outbox.class.getMethod(method), target, text -> text).orElse(null);
  }

  private static int admitted(MethodGuard guard) {
    int admitted = 0;
    for (int i = 0; i < Attempts.ALL; i++) {
      Permit permit = guard.acquire(null, null);
      if (permit.refusal() == null) {
        permit.complete(0, null);
        admitted++;
      }
    }
    return admitted;
  }
}
