package dev.weir.agent.programs;

import static dev.weir.agent.Attempts.admitted;

import dev.weir.annotation.RateLimit;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** Prints how many calls each kind of limit admits. Its classes load before the agent starts. */
public final class LoadedEarly {
  /** The JVM does not keep an annotation of Java's default retention. */
  @RateLimit(value = "3/h", key = "global")
  @interface Costly {}

  public interface Client {
    @RateLimit(value = "4/h", key = "global")
    void fetch(String url);
  }

  record Order(String phone) {}

  static class Annotated {
    @RateLimit(value = "2/h", key = "arg:order.phone")
    static void send(Order order) {}
  }

  static class Composed {
    @Costly
    static void export() {}
  }

  static class Implementing implements Client {
    @Override
    public void fetch(String url) {}
  }

  static class Named {
    static void run() {}
  }

  public interface Remote {
    @RateLimit(value = "6/h", key = "global")
    void call();
  }

  static Remote proxy() {
    return (Remote)
        Proxy.newProxyInstance(
            Remote.class.getClassLoader(), new Class<?>[] {Remote.class}, (p, m, a) -> null);
  }

  public static void main(String[] arguments) throws NoSuchMethodException {
    System.out.println("annotated " + admitted(() -> Annotated.send(new Order("555"))));
    System.out.println("composed " + admitted(Composed::export));
    System.out.println("inherited " + admitted(() -> new Implementing().fetch("")));
    System.out.println("named " + admitted(Named::run));
    System.out.println("proxied " + admitted(proxy()::call));
    Method send = Annotated.class.getDeclaredMethod("send", Order.class);
    System.out.println("parameter " + send.getParameters()[0].getName());
    Method fetch = Client.class.getMethod("fetch", String.class);
    System.out.println("parameter " + fetch.getParameters()[0].getName());
  }
}
