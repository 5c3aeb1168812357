package dev.weir.samples.frameworks;

import dev.weir.annotation.RateLimit;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Calls limited methods through both kinds of Spring proxy. */
@RestController
class Proxies {
  private final Mailer cglib = proxy(true);
  private final Mailer jdk = proxy(false);

  /** Limited on the interface. */
  public interface Mailer {
    @RateLimit(value = "3/h", key = "arg:0", algorithm = RateLimit.Algorithm.FIXED_WINDOW)
    void send(String key);

    void resend(String key);
  }

  /** Limited on the class. */
  public static class Outbox implements Mailer {
    @Override
    public void send(String key) {}

    @Override
    @RateLimit(value = "3/h", key = "arg:0", algorithm = RateLimit.Algorithm.FIXED_WINDOW)
    public void resend(String key) {}
  }

  @GetMapping("/proxy/{kind}/{method}")
  String call(@PathVariable String kind, @PathVariable String method) {
    Mailer mailer = kind.equals("cglib") ? cglib : jdk;
    if (method.equals("send")) {
      mailer.send(kind);
    } else {
      mailer.resend(kind);
    }
    return AopUtils.isCglibProxy(mailer) ? "cglib" : "jdk";
  }

  private static Mailer proxy(boolean subclass) {
    ProxyFactory factory = new ProxyFactory(new Outbox());
    factory.setProxyTargetClass(subclass);
    return (Mailer) factory.getProxy();
  }
}
