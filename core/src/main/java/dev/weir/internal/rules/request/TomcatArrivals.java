package dev.weir.internal.rules.request;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.adapter.Call;
import dev.weir.internal.support.LogThrottle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Sees behind Tomcat's {@code RemoteIpValve} and {@code RemoteIpFilter}. The filter only wraps the
 * request. The valve changes it, and cuts the hops that it has read out of their header, so the
 * starter and the agent first keep that header in a note, which an application cannot see.
 */
public final class TomcatArrivals {
  /** The attribute that both set on a request from one of their proxies. */
  static final String FORWARDED = "org.apache.tomcat.request.forwarded";

  /** Starts the name of the note. The header's name follows, in lower case. */
  private static final String NOTE = "dev.weir.header.";

  private final LogThrottle lostHopsWarning = LogThrottle.once();

  TomcatArrivals() {}

  /** Keeps the header that a valve is about to read, unless an earlier dispatch has done so. */
  public static void keepHeader(Object valve, Object tomcatRequest) {
    ServerObject request = new ServerObject(tomcatRequest);
    String header = new ServerObject(valve).get("getRemoteIpHeader").text();
    if (request.get("getNote", note(header)).value() == null) {
      request.put("setNote", note(header), request.get("getHeaders", header).lines());
    }
  }

  private static String note(String header) {
    return NOTE + header.toLowerCase(Locale.ROOT);
  }

  static boolean isForwarded(ServerObject request) {
    return request.type().endsWith(".catalina.connector.RequestFacade")
        && request.get("getAttribute", FORWARDED).value() != null;
  }

  /** Takes what the facade shows, which the valve may have changed. */
  Arrival of(Call call, ServerObject facade, Arrival shown) {
    ServerObject request = facade.field("request");
    return new Arrival(
        request.get("getCoyoteRequest").get("remoteAddr").text(),
        name -> lines(request, shown, name),
        filtered(call, shown.peer()));
  }

  /** The address that the filter has found, if there is a filter. */
  private static String filtered(Call call, String otherwise) {
    ServerObject wrapper = new ServerObject(call.nativeRequest());
    for (; wrapper.has("getRequest"); wrapper = wrapper.get("getRequest")) {
      if (wrapper.type().endsWith(".RemoteIpFilter$XForwardedRequest")) {
        return wrapper.get("getRemoteAddr").text();
      }
    }
    return otherwise;
  }

  private List<String> lines(ServerObject request, Arrival shown, String header) {
    ServerObject kept = request.get("getNote", note(header));
    if (kept.value() != null) {
      return kept.lines();
    }
    List<String> left = shown.headers().apply(header);
    if (!isReadByValve(header, request)) {
      return left;
    }
    if (lostHopsWarning.due()) {
      LOG.warn(
          "Weir cannot see the hops that Tomcat's RemoteIpValve has cut out of {}, so whoever is"
              + " among the valve's internalProxies can name any client, even if"
              + " http.trusted-proxies does not list them. Keep internalProxies to your proxies,"
              + " or use RemoteIpFilter, which leaves Weir the header",
          header);
    }
    List<String> hops = new ArrayList<>(left);
    hops.add(shown.peer());
    return hops;
  }

  private static boolean isReadByValve(String header, ServerObject request) {
    ServerObject container = request.get("getContext");
    for (; container.value() != null; container = container.get("getParent")) {
      ServerObject valve = container.get("getPipeline").get("getFirst");
      for (; valve.value() != null; valve = valve.get("getNext")) {
        if (valve.has("getRemoteIpHeader")
            && valve.get("getRemoteIpHeader").text().equalsIgnoreCase(header)) {
          return true;
        }
      }
    }
    return false;
  }
}
