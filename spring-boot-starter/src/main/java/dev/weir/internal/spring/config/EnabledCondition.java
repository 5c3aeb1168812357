package dev.weir.internal.spring.config;

import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Reads {@code weir.enabled}. Spring Boot's own condition would take anything but "true" for false,
 * so that "yes" or a typo would lift every limit in silence.
 */
public final class EnabledCondition implements Condition {
  @Override
  public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
    return Binder.get(context.getEnvironment()).bind("weir.enabled", Boolean.class).orElse(true);
  }
}
