package dev.weir.internal.servlet;

import dev.weir.internal.enforce.Passage;
import dev.weir.internal.rules.request.Request;
import dev.weir.internal.rules.request.Response;
import org.jspecify.annotations.Nullable;

/** A servlet request and its response, in whichever namespace the container speaks. */
public interface Exchange extends Request, Response {
  /** The values of {@code DispatcherType}. */
  enum Dispatch {
    REQUEST,
    FORWARD,
    INCLUDE,
    ASYNC,
    ERROR;

    /** An included servlet cannot answer, and an error page is an answer already. */
    public boolean isLimited() {
      return this != INCLUDE && this != ERROR;
    }
  }

  /** Adapts servlet objects for the agent, which cannot name their types. */
  interface Factory {
    /** Gives null unless they are HTTP. */
    @Nullable Exchange of(Object request, Object response);
  }

  /** How the request came here. */
  Dispatch dispatch();

  /** The request to hand on, which is a wrapper if the body has been read. */
  @Override
  Object original();

  /** To be called when the application returns or throws. The passage may end later. */
  void leave(Passage passage, @Nullable Throwable thrown);
}
