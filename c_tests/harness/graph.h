/* Stream capture and graphs, on the simulator or a GPU. */
#ifndef GRAPH_H
#define GRAPH_H

#include "driver.h"

enum { CAPTURE_MODES = 3 }; /* global, thread-local and relaxed are 0, 1 and 2 */

typedef struct {
  CUgraph definition;
  CUgraphExec executable; /* NULL until the first launch */
} graph;

void capture_begin(CUstream stream, CUstreamCaptureMode mode);
/* Fails the case if anything broke the capture. */
graph capture_end(CUstream stream);
void graph_launch(graph *captured, CUstream stream);
void graph_destroy(graph *captured);

#endif
