// The ceiling: libmicrohttpd reading each request and answering a constant, on every core.
// Usage: ceiling epoll|poll|reuseport BYTES

#include <arpa/inet.h>
#include <err.h>
#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static enum MHD_Result answer(void *response, struct MHD_Connection *connection, const char *url, const char *method,
                              const char *version, const char *upload, size_t *upload_size, void **started) {
  // Answering before the whole request is read would close the connection.
  if (*started == NULL || *upload_size != 0) {
    *started = connection;
    *upload_size = 0;
    return MHD_YES;
  }
  return MHD_queue_response(connection, MHD_HTTP_OK, response);
}

static struct MHD_Response *constant_response(size_t size) {
  char *body = malloc(size);
  if (body == NULL) err(1, "malloc");
  memset(body, ' ', size);
  struct MHD_Response *response = MHD_create_response_from_buffer(size, body, MHD_RESPMEM_PERSISTENT);
  MHD_add_response_header(response, "Content-Type", "application/json");
  MHD_add_response_header(response, "Cache-Control", "no-store");
  MHD_add_response_header(response, "ETag", "\"10\"");
  return response;
}

// Starts a daemon on loopback and returns its port, which is a free one when `port` is 0.
static uint16_t serve(struct MHD_Response *response, unsigned polling, unsigned threads, uint16_t port) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  struct MHD_Daemon *daemon = MHD_start_daemon(
      polling | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_TURBO, port, NULL, NULL, answer, response,
      MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_LISTENING_ADDRESS_REUSE, 1u, MHD_OPTION_THREAD_POOL_SIZE, threads,
      MHD_OPTION_END);
  if (daemon == NULL) errx(1, "libmicrohttpd did not start");
  return MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
}

int main(int count, char **arguments) {
  if (count != 3) errx(2, "usage: ceiling epoll|poll|reuseport BYTES");
  const char *mode = arguments[1];
  struct MHD_Response *response = constant_response(strtoul(arguments[2], NULL, 10));
  unsigned cores = sysconf(_SC_NPROCESSORS_ONLN);

  uint16_t port = 0;
  if (strcmp(mode, "epoll") == 0) {
    port = serve(response, MHD_USE_EPOLL, cores, port);
  } else if (strcmp(mode, "poll") == 0) {
    port = serve(response, MHD_USE_POLL, cores, port);
  } else if (strcmp(mode, "reuseport") == 0) {
    for (unsigned core = 0; core < cores; core++) port = serve(response, MHD_USE_EPOLL, 0, port);
  } else {
    errx(2, "unknown mode %s", mode);
  }

  printf("http://127.0.0.1:%u\n", port);
  fflush(stdout);
  pause();
}
