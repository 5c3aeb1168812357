package dev.weir.agent;

import static dev.weir.agent.Attempts.ALL;
import static dev.weir.agent.Attempts.admitted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.annotation.RateLimit;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.concurrent.CompletableFuture;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;

/** JDK proxies, with and without a class behind them. */
class ProxiesIT {
  public interface Repository<T> {
    @RateLimit(value = "4/d", key = "arg:0")
    int count(T key);

    @RateLimit(value = "4/d", key = "arg:0")
    default void touch(String key) {}

    @RateLimit(algorithm = RateLimit.Algorithm.CONCURRENCY, max = 1, key = "global")
    default void alone() {}
  }

  public interface Users extends Repository<String> {}

  public interface Crud<K> {
    Object find(K key);
  }

  public interface Orders extends Crud<String> {
    @RateLimit(value = "4/d", key = "arg:0")
    @Override
    String find(String key);
  }

  public static class Table implements Users {
    @Override
    public int count(String key) {
      return 1;
    }
  }

  private static Users proxy(InvocationHandler handler) {
    return (Users)
        Proxy.newProxyInstance(Users.class.getClassLoader(), new Class<?>[] {Users.class}, handler);
  }

  private static Orders orders(InvocationHandler handler) {
    return (Orders)
        Proxy.newProxyInstance(
            Orders.class.getClassLoader(), new Class<?>[] {Orders.class}, handler);
  }

  private static Users spring(Object target, MethodInterceptor interceptor) {
    ProxyFactory factory = new ProxyFactory(Users.class, interceptor);
    factory.setTarget(target);
    return (Users) factory.getProxy();
  }

  @Test
  void aProxyWithNoClassBehindItIsLimited() {
    Users users = proxy((self, method, arguments) -> 1);

    assertThat(admitted(() -> users.count("bare"))).isEqualTo(4);
    assertThat(admitted(() -> users.touch("bare"))).isEqualTo(4);
    assertThat(admitted(users::hashCode)).isEqualTo(ALL);
  }

  @Test
  void aCallThroughAGenericSupertypeSpendsTheSameBudget() {
    Orders orders = orders((self, method, arguments) -> "");
    Crud<String> crud = orders;
    orders.find("generic");

    assertThat(admitted(() -> crud.find("generic"))).isEqualTo(3);
  }

  @Test
  void aCallThatIsPassedOnFromTheGenericFormIsChargedOnce() {
    Crud<String> crud =
        orders(
            (self, method, arguments) ->
                method.getParameterTypes()[0] == String.class
                    ? ""
                    : ((Orders) self).find((String) arguments[0]));

    assertThat(admitted(() -> crud.find("bridged"))).isEqualTo(4);
  }

  @Test
  void aProxySharesItsBudgetWithTheClasses() {
    new Table().count("shared");

    assertThat(admitted(() -> proxy((self, method, arguments) -> 1).count("shared"))).isEqualTo(3);
  }

  @Test
  void aProxyThatCallsADefaultMethodIsChargedOnce() {
    Users users = proxy(InvocationHandler::invokeDefault);

    assertThat(admitted(() -> users.touch("default"))).isEqualTo(4);
  }

  @Test
  void proxiesAroundEachOtherAreChargedOnce() {
    Users inner = proxy((self, method, arguments) -> new Table().count((String) arguments[0]));
    Users outer = proxy((self, method, arguments) -> inner.count((String) arguments[0]));

    assertThat(admitted(() -> outer.count("stacked"))).isEqualTo(4);
  }

  @Test
  void anUndeclaredExceptionStaysAsItWasAndFreesItsSlot() {
    Users users =
        proxy(
            (self, method, arguments) -> {
              throw new IOException();
            });

    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(users::alone)
          .isInstanceOf(UndeclaredThrowableException.class)
          .hasCauseInstanceOf(IOException.class);
    }
  }

  @Test
  void aProxyOfSpringsIsLimitedIfItsTargetLacksTheInterface() {
    Users users = spring(new Object(), call -> 1);

    assertThat(admitted(() -> users.count("spring data"))).isEqualTo(4);
  }

  @Test
  void aProxyOfSpringsThatCallsItsTargetOnAnotherThreadIsChargedOnce() {
    Table table = new Table();
    Users users =
        spring(table, call -> CompletableFuture.supplyAsync(() -> table.count("async")).join());
    users.count("async");

    assertThat(admitted(() -> table.count("async"))).isEqualTo(3);
  }
}
