package dev.weir.agent.programs;

import static dev.weir.agent.Attempts.admitted;
import static dev.weir.agent.Attempts.failure;

import dev.weir.annotation.RateLimit;
import java.lang.reflect.Proxy;

/** Has misspelt properties, in an annotation, in a rule and behind a proxy. */
public final class Misspelt {
  /** It has a limit of its own, which it would miss if the agent loaded it to look at it. */
  public record Order(String phone) {
    @RateLimit(value = "2/d", key = "global")
    static void audit() {}
  }

  public interface Client {
    @RateLimit(value = "2/d", key = "arg:0.phoen")
    void send(Order order);
  }

  @RateLimit(value = "2/d", key = "arg:order.phoen")
  static void annotated(Order order) {}

  static void named(Order order) {}

  public static void main(String[] arguments) {
    System.err.println("main has begun");
    Order order = new Order("555");
    Client client =
        (Client)
            Proxy.newProxyInstance(
                Client.class.getClassLoader(), new Class<?>[] {Client.class}, (p, m, a) -> null);
    System.out.println(failure(() -> annotated(order)));
    System.out.println(failure(() -> named(order)));
    System.out.println(failure(() -> client.send(order)));
    System.out.println(admitted(Order::audit));
  }
}
