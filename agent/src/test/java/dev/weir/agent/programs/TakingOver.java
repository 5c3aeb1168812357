package dev.weir.agent.programs;

import static dev.weir.agent.Attempts.admitted;
import static dev.weir.agent.Attempts.failure;

import dev.weir.Weir;
import dev.weir.adapter.MethodGuard;
import dev.weir.adapter.Permit;
import dev.weir.annotation.RateLimit;
import dev.weir.annotation.RateLimitExceededException;
import java.util.Map;

/** An application with a Weir of its own, which takes its calls over from the agent. */
public final class TakingOver {
  @RateLimit(value = "${rate}", key = "arg:user")
  private static void placeholder(String user) {}

  @RateLimit(value = "4/d", key = "arg:user")
  private static void plain(String user) {}

  @RateLimit(value = "5/d", key = "global")
  private static void alsoInTheAgentsFile() {}

  private static void inBothFiles() {}

  @RateLimit(value = "${late}", key = "global")
  private static void mendedLater() {}

  private static String late = "2/fortnight";

  public static void main(String[] arguments) {
    Map<String, ?> both =
        Map.of("methods", "*.TakingOver#inBothFiles", "rate", "6/d", "key", "global");
    try (Weir weir = Weir.builder().rules("weir", Map.of("limits", Map.of("both", both))).build()) {
      weir.coverage()
          .takeOverFromAgent(
              TakingOver.class.getClassLoader(),
              (method, type) -> {
                MethodGuard guard =
                    weir.methodGuard(
                            method,
                            type,
                            text -> text.replace("${rate}", "3/d").replace("${late}", late))
                        .orElseThrow();
                return values -> admit(guard.acquire(null, values));
              });
      System.out.println("placeholder " + admitted(() -> placeholder("ann")));
      System.out.println("plain " + admitted(() -> plain("ann")));
      System.out.println("also " + admitted(TakingOver::alsoInTheAgentsFile));
      System.out.println("both " + admitted(TakingOver::inBothFiles));
      System.out.println("failed " + failure(TakingOver::mendedLater).contains("fortnight"));
      System.out.println("listed " + weir.status().unappliedLimits().size());
      late = "2/d";
      System.out.println("mended " + admitted(TakingOver::mendedLater));
      System.out.println("listed " + weir.status().unappliedLimits().size());
      weir.clear();
      System.out.println("cleared " + admitted(() -> plain("ann")));
    }
    System.out.println("closed " + admitted(() -> plain("ann")));
  }

  private static Permit admit(Permit permit) {
    if (permit.refusal() != null) {
      throw new RateLimitExceededException(permit.refusal().limit(), null);
    }
    return permit;
  }
}
