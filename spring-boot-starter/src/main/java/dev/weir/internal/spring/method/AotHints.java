package dev.weir.internal.spring.method;

import dev.weir.annotation.RateLimit;
import dev.weir.annotation.RateLimitExceededException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotContribution;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.ResourceUtils;

/** Tells Spring AOT which resources Weir reads, and which methods it finds by reflection. */
final class AotHints implements BeanFactoryInitializationAotProcessor, AopInfrastructureBean {
  @Override
  public BeanFactoryInitializationAotContribution processAheadOfTime(
      ConfigurableListableBeanFactory beans) {
    return (generation, code) -> {
      RuntimeHints hints = generation.getRuntimeHints();
      addOwn(hints);
      addRulesFile(hints, beans.getBean(Environment.class));
      for (String name : beans.getBeanDefinitionNames()) {
        Class<?> type = beans.getType(name, false);
        if (type != null) {
          addIfLimited(hints, ClassUtils.getUserClass(type));
        }
      }
    };
  }

  private static void addOwn(RuntimeHints hints) {
    hints
        .resources()
        .registerPattern("dev/weir/internal/store/redis/*.lua")
        .registerPattern("dev/weir/internal/runtime/admin/*.html")
        .registerPattern("dev/weir/internal/runtime/admin/*.css")
        .registerPattern("dev/weir/internal/runtime/admin/*.js");
    for (Class<?> type :
        List.of(RateLimit.class, RateLimit.List.class, RateLimitExceededException.class)) {
      hints.reflection().registerType(type, MemberCategory.INVOKE_PUBLIC_METHODS);
    }
  }

  private static void addRulesFile(RuntimeHints hints, Environment environment) {
    String file = environment.resolvePlaceholders("${weir.config:}").strip();
    if (file.startsWith(ResourceUtils.CLASSPATH_URL_PREFIX)) {
      hints.resources().registerPattern(file.replaceFirst("^classpath:/?", ""));
    }
  }

  /** Its class file shows where it calls itself, and a key may be a property of an argument. */
  private static void addIfLimited(RuntimeHints hints, Class<?> type) {
    if (!BeanMethods.areReadable(List.of(type)) || !BeanMethods.areAnnotated(List.of(type))) {
      return;
    }
    hints.resources().registerType(type);
    for (Method method :
        ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS)) {
      hints
          .reflection()
          .registerType(method.getDeclaringClass(), MemberCategory.INVOKE_DECLARED_METHODS);
      if (Stream.of(method, type).anyMatch(BeanMethods::isAnnotated)) {
        new BindingReflectionHintsRegistrar()
            .registerReflectionHints(hints.reflection(), method.getGenericParameterTypes());
      }
    }
  }
}
