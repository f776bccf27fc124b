/* Its libraries do all the work. */
int main(void) { return 0; }
