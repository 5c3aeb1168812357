package dev.weir.internal.spring.config;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Has Spring Boot show the mistakes that stopped start-up, in place of a stack trace. */
final class InvalidLimitsAnalyzer extends AbstractFailureAnalyzer<InvalidLimitsException> {
  @Override
  protected FailureAnalysis analyze(Throwable failure, InvalidLimitsException cause) {
    String mistakes = String.valueOf(cause.getMessage());
    String action = "Correct what is named above.";
    if (mistakes.contains("unknown resolver")) {
      action +=
          " A resolver is a bean of that name: a Function of HttpServletRequest or of"
              + " ServerWebExchange. A test of a slice, such as @WebMvcTest, must @Import it.";
    }
    if (mistakes.contains("PlanProvider")) {
      action += "  A test of a slice, such as @WebMvcTest, must @Import the PlanProvider.";
    }
    return new FailureAnalysis(
        "Weir cannot apply the limits as they are written:\n\n"
            + mistakes.indent(4).stripTrailing(),
        action,
        cause);
  }
}
