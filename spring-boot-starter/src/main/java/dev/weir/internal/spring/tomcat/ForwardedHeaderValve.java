package dev.weir.internal.spring.tomcat;

import jakarta.servlet.ServletException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.Locale;
import org.apache.catalina.Container;
import org.apache.catalina.Lifecycle;
import org.apache.catalina.LifecycleEvent;
import org.apache.catalina.Pipeline;
import org.apache.catalina.Valve;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.RemoteIpValve;
import org.apache.catalina.valves.ValveBase;
import org.springframework.util.ReflectionUtils;

/** Stands before a {@link RemoteIpValve}, and keeps the header that it is about to rewrite. */
final class ForwardedHeaderValve extends ValveBase {
  private final String header;

  /** Where core looks for the header. An application cannot see a request's notes. */
  private final String note;

  private ForwardedHeaderValve(RemoteIpValve rewriter) {
    super(true);
    setNext(rewriter);
    this.header = rewriter.getRemoteIpHeader();
    this.note = "dev.weir.header." + header.toLowerCase(Locale.ROOT);
  }

  /** Listens to a context. Just before it starts, its pipeline and those above it are complete. */
  static void install(LifecycleEvent event) {
    if (event.getType().equals(Lifecycle.BEFORE_START_EVENT)) {
      for (Container each = (Container) event.getSource(); each != null; each = each.getParent()) {
        insertInto(each.getPipeline());
      }
    }
  }

  private static void insertInto(Pipeline pipeline) {
    Valve previous = null;
    for (Valve valve : pipeline.getValves()) {
      if (valve instanceof RemoteIpValve rewriter && !(previous instanceof ForwardedHeaderValve)) {
        ForwardedHeaderValve keeper = new ForwardedHeaderValve(rewriter);
        keeper.setContainer(pipeline.getContainer());
        if (previous != null) {
          previous.setNext(keeper);
        } else {
          // A pipeline's methods only append, and to take a valve out destroys it.
          Field first = ReflectionUtils.findField(pipeline.getClass(), "first");
          if (first != null && first.trySetAccessible()) {
            ReflectionUtils.setField(first, pipeline, keeper);
          }
        }
      }
      previous = valve;
    }
  }

  @Override
  public void invoke(Request request, Response response) throws IOException, ServletException {
    // An asynchronous request comes by again, already rewritten.
    if (request.getNote(note) == null) {
      request.setNote(note, Collections.list(request.getHeaders(header)));
    }
    getNext().invoke(request, response);
  }
}
