package dev.weir.internal.agent.http;

import dev.weir.internal.agent.types.ClassFile;
import dev.weir.internal.agent.weave.Advice;
import dev.weir.internal.agent.weave.Pointcut;
import dev.weir.internal.servlet.Exchange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Advises {@code FilterChain.doFilter} and {@code Servlet.service}, which every container passes
 * through. They are known by name and descriptor, so no hierarchy is read.
 */
public final class ServletEntries implements Pointcut {
  private static final String DESCRIPTOR =
      "(Ljakarta/servlet/ServletRequest;Ljakarta/servlet/ServletResponse;)V";
  private static final ClassFile.Constant MENTION = new ClassFile.Constant(DESCRIPTOR);

  private final ServletApi api = new ServletApi("jakarta");
  private final Visits visits;
  private final List<Target> targets;

  /** Makes the pointcut. */
  public ServletEntries(Visits visits) {
    this.visits = visits;
    Advice entry = new Entry();
    this.targets =
        List.of(
            new Target("doFilter", DESCRIPTOR, entry), new Target("service", DESCRIPTOR, entry));
  }

  @Override
  public List<Target> select(ClassFile type) {
    return type.mentions(MENTION) ? targets : List.of();
  }

  private final class Entry implements Advice {
    @Override
    public @Nullable Object enter(Object self, @Nullable Object[] arguments) {
      Exchange exchange = api.exchange(arguments[0], arguments[1]);
      if (exchange == null) {
        return null;
      }
      Visit visit = new Visit(visits, visits.current(), exchange);
      visits.setCurrent(visit);
      return visit;
    }

    @Override
    public boolean steers() {
      return true;
    }
  }
}
