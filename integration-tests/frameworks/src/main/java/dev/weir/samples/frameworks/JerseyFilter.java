package dev.weir.samples.frameworks;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.servlet.ServletContainer;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Jersey as a filter behind the login, so that its requests reach no servlet. */
@Configuration(proxyBeanMethods = false)
public class JerseyFilter {
  @Bean
  FilterRegistrationBean<ServletContainer> jerseyAsAFilter() {
    ResourceConfig application =
        new ResourceConfig(Resource.class).property("jersey.config.server.wadl.disableWadl", true);
    FilterRegistrationBean<ServletContainer> filter =
        new FilterRegistrationBean<>(new ServletContainer(application));
    filter.addUrlPatterns("/account/jersey");
    return filter;
  }

  /** A page that a rule limits by user. */
  @Path("/")
  public static class Resource {
    @GET
    public String get() {
      return "done";
    }
  }
}
