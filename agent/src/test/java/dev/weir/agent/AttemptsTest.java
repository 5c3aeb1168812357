package dev.weir.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.adapter.MethodGuard;
import dev.weir.adapter.Permit;
import dev.weir.annotation.RateLimit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What an adapter needs in order to charge each attempt at a call. */
class AttemptsTest {
  @AutoClose final Weir weir = Weir.inMemory();

  static class Partner {
    @RateLimit(value = "1/h", key = "arg:0", name = "user")
    @RateLimit(value = "2/h", key = "arg:0", name = "partner", outbound = true)
    public void both(String user) {}

    @RateLimit(value = "1/h", key = "arg:0")
    public void inbound(String user) {}
  }

  @Test
  void outboundLimitsAndTheOthersAreChargedApart() throws Exception {
    MethodGuard attempts = guard("both").forAttempts(null, new Object[] {"ann"});
    MethodGuard outbound = attempts.only(true).orElseThrow();
    MethodGuard inbound = attempts.only(false).orElseThrow();

    assertThat(new String[] {ask(outbound), ask(outbound), ask(outbound)})
        .containsExactly("allowed", "allowed", "partner");
    assertThat(new String[] {ask(inbound), ask(inbound)}).containsExactly("allowed", "user");
    assertThat(guard("inbound").only(true)).isEmpty();
  }

  @Test
  void anAttemptIsChargedToTheKeyThatWasReadAtTheCall() throws Exception {
    MethodGuard guard = guard("inbound");
    Object[] arguments = {"ann"};
    MethodGuard attempts = guard.forAttempts(null, arguments);
    arguments[0] = "bob";

    assertThat(ask(attempts, arguments)).isEqualTo("allowed");

    assertThat(ask(guard, "ann")).isNotEqualTo("allowed");
    assertThat(ask(guard, "bob")).isEqualTo("allowed");
  }

  private MethodGuard guard(String method) throws NoSuchMethodException {
    return weir.methodGuard(
            Partner.class.getMethod(method, String.class), Partner.class, text -> text)
        .orElseThrow();
  }

  /** Gives the name of the limit that refuses, if one does. */
  private static String ask(MethodGuard guard, Object... arguments) {
    Permit permit = guard.acquire(null, arguments);
    permit.complete(0, null);
    return permit.refusal() == null ? "allowed" : permit.refusal().limit();
  }
}
