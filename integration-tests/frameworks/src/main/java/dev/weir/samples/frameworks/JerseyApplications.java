package dev.weir.samples.frameworks;

import dev.weir.annotation.RateLimitExceededException;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.InternalServerErrorException;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.servlet.ServletContainer;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * A Jersey servlet for each arrangement of mappers. A catch-all answers 503, a specific one 418.
 */
@Configuration(proxyBeanMethods = false)
public class JerseyApplications {
  @Bean
  ServletRegistrationBean<ServletContainer> noMapper() {
    return servlet("none");
  }

  @Bean
  ServletRegistrationBean<ServletContainer> catchAllMapper() {
    return servlet("catch-all", CatchAll.class);
  }

  @Bean
  ServletRegistrationBean<ServletContainer> specificMapper() {
    return servlet("specific", CatchAll.class, Specific.class);
  }

  private static ServletRegistrationBean<ServletContainer> servlet(
      String name, Class<?>... mappers) {
    ResourceConfig application =
        new ResourceConfig(mappers)
            .register(Resource.class)
            .property("jersey.config.server.wadl.disableWadl", true);
    ServletRegistrationBean<ServletContainer> servlet =
        new ServletRegistrationBean<>(new ServletContainer(application), "/jersey/" + name + "/*");
    servlet.setName(name);
    return servlet;
  }

  /** The ways in which an exception can leave a resource. */
  @Path("/")
  public static class Resource {
    @GET
    @Path("plain")
    public String plain(@QueryParam("key") String key) {
      return Work.plain(key);
    }

    @GET
    @Path("wrapped")
    public String wrapped(@QueryParam("key") String key) {
      return Work.wrapped(key);
    }

    @GET
    @Path("web-exception")
    public String webException(@QueryParam("key") String key) {
      try {
        return Work.plain(key);
      } catch (RuntimeException e) {
        throw new InternalServerErrorException(e);
      }
    }

    @GET
    @Path("future")
    public CompletionStage<String> future(@QueryParam("key") String key) {
      return CompletableFuture.supplyAsync(() -> Work.wrapped(key));
    }
  }

  /** Knows nothing of refusals. */
  public static class CatchAll implements ExceptionMapper<Throwable> {
    @Override
    public Response toResponse(Throwable thrown) {
      return Response.status(503).entity("caught").build();
    }
  }

  /** Written for refusals. */
  public static class Specific implements ExceptionMapper<RateLimitExceededException> {
    @Override
    public Response toResponse(RateLimitExceededException refusal) {
      return Response.status(418).entity(refusal.limitName()).build();
    }
  }
}
