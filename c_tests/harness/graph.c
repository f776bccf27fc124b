#include "graph.h"

void capture_begin(CUstream stream, CUstreamCaptureMode mode) { CU(cuStreamBeginCapture_v2(stream, mode)); }

graph capture_end(CUstream stream) {
  graph captured = {NULL, NULL};
  CU(cuStreamEndCapture(stream, &captured.definition));
  return captured;
}

void graph_launch(graph *captured, CUstream stream) {
  if (!captured->executable) CU(cuGraphInstantiateWithFlags(&captured->executable, captured->definition, 0));
  CU(cuGraphLaunch(captured->executable, stream));
}

void graph_destroy(graph *captured) {
  if (captured->executable) CU(cuGraphExecDestroy(captured->executable));
  if (captured->definition) CU(cuGraphDestroy(captured->definition));
  *captured = (graph){NULL, NULL};
}
