package dev.weir.internal.agent.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Weir;
import dev.weir.annotation.RateLimit;
import dev.weir.internal.config.Configuration;
import dev.weir.internal.config.annotation.Declaration;
import dev.weir.internal.config.annotation.DeclaredType;
import dev.weir.internal.config.annotation.LimitedMethod;
import dev.weir.internal.config.annotation.ReflectedTypes;
import dev.weir.internal.config.annotation.TypeInfo;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Class files and reflection find the same misspelt properties, and only those that surely are. */
class DeclaredTypesTest {
  record Order(String phone, Customer customer, Optional<Customer> payer, Account open, int size) {}

  static class Account {
    public String getIban() {
      return "";
    }
  }

  interface Rated {
    default boolean isPremium() {
      return true;
    }
  }

  static final class Customer extends Account implements Rated {
    public String getEmail() {
      return "";
    }

    private String secret() {
      return "";
    }

    public void clear() {}
  }

  record Box<T>(T value) {}

  static class Holder<T> {
    public T getHeld() {
      return null;
    }
  }

  static final class OrderHolder extends Holder<Order> {}

  @SuppressWarnings("serial")
  static final class Fields extends HashMap<String, String> {}

  static class Shop<V> {
    @SuppressWarnings("rawtypes")
    <B extends Customer> void buy(
        Order order,
        Optional<Order> maybe,
        Optional<? extends Order> bounded,
        Optional<? super Order> wide,
        Optional raw,
        Box<Order> box,
        Box rawBox,
        OrderHolder holder,
        Account account,
        Rated rated,
        Map<String, Order> map,
        Fields fields,
        V variable,
        B customer,
        long[] ids) {}
  }

  @ParameterizedTest
  @CsvSource({
    "order.phoen, Order, phone",
    "0.phoen, Order, phone",
    "order.customer.emial, Customer, email",
    "order.customer.ibna, Customer, iban",
    "order.customer.premum, Customer, premium",
    "order.payer.emial, Customer, email",
    "order.phone.lenght, java.lang.String, length",
    "order.size.intValeu, java.lang.Integer, intValue",
    "maybe.phoen, Order, phone",
    "bounded.phoen, Order, phone",
    "box.value.phoen, Order, phone",
    "rawBox.vaule, Box, value",
    "holder.held.phoen, Order, phone",
    "customer.emial, Customer, email"
  })
  void aPropertyThatAFinalClassLacksIsAMistake(String key, String type, String meant) {
    assertThat(mistakes(key))
        .singleElement()
        .asString()
        .startsWith("arg:" + key + " cannot be read from ")
        .contains(type + ": unknown property")
        .endsWith("did you mean \"" + meant + "\"?");
  }

  @Test
  void withoutALikelyOneAllPropertiesAreListed() {
    assertThat(mistakes("customer.clear"))
        .singleElement()
        .asString()
        .endsWith("expected one of: email, iban, premium");
    assertThat(mistakes("ids.length"))
        .containsExactly("arg:ids.length cannot be read from long[]: unknown property \"length\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "order",
        "order.phone",
        "order.phone.length",
        "order.customer.email",
        "order.customer.getEmail",
        "order.customer.iban",
        "order.customer.premium",
        "order.customer.secret",
        "order.payer.email",
        "order.class.name",
        "maybe.phone",
        "box.value.phone",
        "holder.held.phone",
        "rated.hashCode"
      })
  void whatACallCanReadIsNoMistake(String key) {
    assertThat(mistakes(key)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "account",
        "order.open",
        "rated",
        "map",
        "fields",
        "variable",
        "wide",
        "raw",
        "rawBox.value"
      })
  void aTypeThatMayHaveSubclassesOrIsAMapIsLeftToTheCall(String key) {
    assertThat(mistakes(key + ".anything")).isEmpty();
  }

  interface Sender<T> {
    @RateLimit(value = "2/d", key = "${key}")
    void send(T message);
  }

  static class Texts implements Sender<Order> {
    @Override
    public void send(Order order) {}
  }

  @Test
  void aMethodGuardThrowsTheMistakeThatTheImplementationsTypesShow() throws NoSuchMethodException {
    Method send = Sender.class.getMethod("send", Object.class);
    try (Weir weir = Weir.builder().build()) {
      assertThatThrownBy(
              () -> weir.methodGuard(send, Texts.class, it -> it.replace("${key}", "arg:0.phoen")))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll("Sender#send(Object)", "did you mean \"phone\"?");
      assertThat(weir.methodGuard(send, Texts.class, it -> it.replace("${key}", "arg:0.phone")))
          .isPresent();
    }
  }

  /** The mistakes in a key on {@link Shop#buy}, once both sources have agreed on them. */
  private static Collection<String> mistakes(String key) {
    Method method =
        Stream.of(Shop.class.getDeclaredMethods()).filter(it -> !it.isSynthetic()).findAny().get();
    ClassFile file =
        ClassFile.read(Shop.class.getName().replace('.', '/'), Shop.class.getClassLoader()).get();
    PooledTypes pooled = new PooledTypes();
    TypeInfo shop = pooled.hierarchy(file).types().get(0);
    Declaration buy = new Declaration(shop, shop.methods().get(0));

    Map<String, String> fromFiles = mistakes(key, buy, () -> pooled.parameters(file, buy));
    assertThat(mistakes(key, buy, () -> ReflectedTypes.parameters(method, Shop.class)))
        .isEqualTo(fromFiles);
    return fromFiles.values();
  }

  private static Map<String, String> mistakes(
      String key, Declaration method, Supplier<List<DeclaredType>> parameters) {
    LimitedMethod.Declared limit =
        new LimitedMethod.Declared(
            "buy", "here", Optional.of(Map.of("value", "1/s", "key", "arg:" + key)));
    return new LimitedMethod("buy", "buy", method.method().parameterNames(), List.of(limit))
        .checked(Configuration.empty(), parameters)
        .misspelt();
  }
}
