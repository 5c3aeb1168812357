package dev.weir.agent.programs;

import static dev.weir.agent.Attempts.admitted;
import static dev.weir.agent.Attempts.failure;

import dev.weir.annotation.RateLimit;
import java.util.ArrayList;
import kotlin.coroutines.Continuation;
import org.springframework.cglib.proxy.Enhancer;
import org.springframework.cglib.proxy.FixedValue;

/** Has each kind of limit that the agent must speak up about. */
public final class Mistaken {
  interface Annotated<T> {
    @RateLimit(value = "2/d", key = "global")
    void send(T text);
  }

  interface Named {
    int size();
  }

  static class Base {
    public void send(String text) {}
  }

  static class Borrower extends Base implements Annotated<String> {}

  static class Overrider extends Base implements Annotated<String> {
    @Override
    public void send(String text) {}
  }

  static class Heir extends Overrider implements Annotated<String> {}

  static class Basket extends ArrayList<String> implements Named {}

  @RateLimit("2/d")
  static void byAddress() {}

  @RateLimit("2/fortnight")
  static void badRate() {}

  @RateLimit("2/d")
  static Object suspending(Continuation<String> next) {
    return "done";
  }

  @RateLimit("2/d")
  static native void compiled();

  static void export(int year) {}

  interface Task {
    @RateLimit(value = "2/d", key = "global")
    void perform();
  }

  @RateLimit("2/d")
  static class Hollow extends Drain {}

  public interface Client {
    @RateLimit(value = "2/d", key = "global")
    void fetch();
  }

  static class Drain {
    public void flush() {}
  }

  static class Pipe extends Drain implements java.io.Flushable {}

  public static void main(String[] arguments) {
    new Borrower().send("a");
    new Heir().send("a");
    new Basket().size();
    new Pipe().flush();
    new Hollow().flush();
    ((Client) Enhancer.create(Client.class, (FixedValue) () -> null)).fetch();
    new org.apache.weir.Library.Branch().lend();
    org.apache.weir.Library.Rare.class.getMethods();
    Task task = () -> {};
    task.perform();
    System.out.println("by address " + admitted(Mistaken::byAddress));
    System.out.println(failure(Mistaken::badRate));
    System.out.println("suspending " + admitted(() -> suspending(null)));
  }
}
