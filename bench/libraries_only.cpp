// Linked with all of Frazil's libraries, so its run takes the time that loading them does.

int main() { return 0; }
