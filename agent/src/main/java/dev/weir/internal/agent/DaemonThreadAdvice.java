package dev.weir.internal.agent;

import dev.weir.internal.agent.types.ClassFile;
import dev.weir.internal.agent.weave.Advice;
import dev.weir.internal.agent.weave.Exit;
import dev.weir.internal.agent.weave.Pointcut;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes daemons of the private Netty's threads. Redisson's timer thread cannot be configured, and
 * would keep the JVM alive after {@code main} has returned.
 */
final class DaemonThreadAdvice implements Pointcut, Advice {
  /** The build relocates this text along with the class. */
  static final String FACTORY = "io/netty/util/concurrent/DefaultThreadFactory";

  @Override
  public List<Target> select(ClassFile type) {
    return List.of(new Target("newThread", "(Ljava/lang/Runnable;)Ljava/lang/Thread;", this));
  }

  @Override
  public Object enter(Object self, @Nullable Object[] arguments) {
    return new Demotion();
  }

  private static final class Demotion implements Exit {
    @Override
    public @Nullable Object returned(@Nullable Object result) {
      if (result instanceof Thread thread) {
        thread.setDaemon(true);
        thread.setContextClassLoader(getClass().getClassLoader());
      }
      return result;
    }
  }
}
