# prof-report's page in Chromium, on a phone and on paper. CHROMIUM names the browser if it has another name.

.PHONY: check-browser
check-browser: all
	@BUILD='$(abspath $(BUILD))' tests/browser/prof-report.sh
