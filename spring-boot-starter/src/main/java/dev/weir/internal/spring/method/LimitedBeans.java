package dev.weir.internal.spring.method;

import dev.weir.internal.spring.config.WeirConfiguration;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.SpringProxy;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.core.Ordered;
import org.springframework.util.ClassUtils;

/**
 * Puts the limits in front of each bean that has any. It joins the bean's proxy, or makes one, and
 * leaves every other bean as it is.
 */
final class LimitedBeans implements SmartInstantiationAwareBeanPostProcessor, Ordered {
  private final Map<List<Class<?>>, BeanMethods> byTypes = new ConcurrentHashMap<>();
  private final Set<String> limitedEarly = ConcurrentHashMap.newKeySet();
  private final ConfigurableListableBeanFactory beans;
  private final GuardedMethods guards;
  private final Interception interception;
  private final ProxyReach reach;

  LimitedBeans(
      ConfigurableListableBeanFactory beans,
      GuardedMethods guards,
      Interception interception,
      ProxyReach reach) {
    this.beans = beans;
    this.guards = guards;
    this.interception = interception;
    this.reach = reach;
  }

  /**
   * What schedules methods or has them listen comes last, and must be given the proxy. Spring's
   * retries come just before that, and must find the limits there to go in front of them.
   */
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE - 2;
  }

  /**
   * Has Spring AOT generate the proxies. A build must start no Weir, which would connect to Redis,
   * so only annotations count.
   */
  @Override
  public Class<?> determineBeanType(Class<?> type, String name) {
    List<Class<?>> types = List.of(ClassUtils.getUserClass(type));
    if (SpringProxy.class.isAssignableFrom(type)
        || Modifier.isFinal(type.getModifiers())
        || type.isSealed()
        || !BeanMethods.areReadable(types)
        || !BeanMethods.areAnnotated(types)) {
      return type;
    }
    ProxyFactory factory = new ProxyFactory();
    factory.setTargetClass(type);
    factory.setInterfaces(ClassUtils.getAllInterfacesForClass(type));
    factory.setProxyTargetClass(!type.isInterface());
    return factory.getProxyClass(beans.getBeanClassLoader());
  }

  /** Beans that refer to each other are handed out before they are ready. */
  @Override
  public Object getEarlyBeanReference(Object bean, String name) {
    limitedEarly.add(name);
    return limit(bean);
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    return limitedEarly.remove(name) ? bean : limit(bean);
  }

  /** Reads the limits of the lazy and scoped beans, so that a mistake in one stops start-up. */
  void readUnmade() {
    for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
      Class<?> type = beans.containsSingleton(name) ? null : beans.getType(name, false);
      if (type != null) {
        methodsOf(List.of(ClassUtils.getUserClass(type)));
      }
    }
  }

  /** Reports the limits of the beans that Spring has never shown to this post-processor. */
  void reportMissed() {
    for (String name : beans.getSingletonNames()) {
      Object bean = beans.getSingleton(name);
      BeanMethods methods =
          bean == null || bean instanceof AopInfrastructureBean
              ? null
              : methodsOf(BeanMethods.typesOf(bean));
      if (methods != null) {
        reach.reportIfMissed(methods, name);
      }
    }
  }

  private Object limit(Object bean) {
    if (bean instanceof AopInfrastructureBean
        || bean instanceof BeanPostProcessor
        || beans.isCurrentlyInCreation(WeirConfiguration.BEAN)) {
      return bean;
    }
    BeanMethods methods = methodsOf(BeanMethods.typesOf(bean));
    if (methods == null) {
      return bean;
    }
    // A @Bean method may return another bean, which has been here under its own name.
    if (LimitsAdvisor.guards(bean, methods)) {
      interception.noteProxy(bean.getClass());
      return bean;
    }
    boolean joins = bean instanceof Advised advised && !advised.isFrozen();
    boolean byInterfaces =
        Proxy.isProxyClass(bean.getClass()) || ClassUtils.isLambdaClass(bean.getClass());
    interception.takeOverFromAgent(beans.getBeanClassLoader());
    if (!reach.check(methods, bean, byInterfaces)) {
      return bean;
    }
    if (joins) {
      interception.advise((Advised) bean, methods);
      interception.noteProxy(bean.getClass());
      return bean;
    }
    ProxyFactory factory = new ProxyFactory(bean);
    factory.setProxyTargetClass(!byInterfaces);
    interception.advise(factory, methods);
    Object proxy = factory.getProxy(beans.getBeanClassLoader());
    interception.noteProxy(proxy.getClass());
    return proxy;
  }

  /** An application's own Weir may depend on this bean, so it is asked only for annotations. */
  private @Nullable BeanMethods methodsOf(List<Class<?>> types) {
    BeanMethods methods = byTypes.get(types);
    if (methods == null
        && BeanMethods.areReadable(types)
        && (beans.containsBean(WeirConfiguration.BEAN) || BeanMethods.areAnnotated(types))) {
      methods = new BeanMethods(types, guards);
      byTypes.put(types, methods);
    }
    return methods;
  }
}
