package dev.weir.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weir.Weir;
import dev.weir.adapter.MethodGuard;
import dev.weir.adapter.Permit;
import dev.weir.annotation.RateLimit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
