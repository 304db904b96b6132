// AXI's rules for a wrapper's handshakes. The manager keeps only its own rules, and the core is
// replaced by one that may do anything but break the rule of its own stream.

// From the cycle in which `valid` is high and `ready` is low, the offer stands.
`define STANDS(valid, ready, payload) (!$past(valid && !ready) || (valid && $stable(payload)))

module @@core (
    input clk, rst, start, s_axis_tlast, s_axis_tvalid, m_axis_tready,
    input [1:0] operation, input [63:0] s_axis_tdata, input [7:0] s_axis_tkeep,
    output ready, done, error, s_axis_tready, m_axis_tlast, m_axis_tvalid,
    output [2:0] status, output [10:0] attempts, output [63:0] m_axis_tdata, output [7:0] m_axis_tkeep
);
    (* anyseq *) wire [91:0] anything;
    assign {ready, done, error, s_axis_tready, m_axis_tlast, m_axis_tvalid, status, attempts, m_axis_tdata,
        m_axis_tkeep} = anything;
    wire [72:0] beat = {m_axis_tdata, m_axis_tkeep, m_axis_tlast};
    reg has_past = 0;
    always @(posedge clk) begin
        has_past <= 1;
        if (has_past) assume($past(rst) ? !m_axis_tvalid : `STANDS(m_axis_tvalid, m_axis_tready, beat));
    end
endmodule

module handshakes (
    input aclk, aresetn, s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_arvalid, s_axi_rready,
    input [11:0] s_axi_awaddr, s_axi_araddr, input [31:0] s_axi_wdata, input [3:0] s_axi_wstrb,
    input s_axis_tlast, s_axis_tvalid, m_axis_tready, input [63:0] s_axis_tdata, input [7:0] s_axis_tkeep
);
    wire irq, s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready, s_axi_rvalid;
    wire [1:0] s_axi_bresp, s_axi_rresp;
    wire [31:0] s_axi_rdata;
    wire s_axis_tready, m_axis_tlast, m_axis_tvalid;
    wire [63:0] m_axis_tdata;
    wire [7:0] m_axis_tkeep;
    @@wrapper wrapper (.*);

    wire takes_address = s_axi_awvalid && s_axi_awready, takes_data = s_axi_wvalid && s_axi_wready;
    wire takes_read = s_axi_arvalid && s_axi_arready;
    wire can_write = s_axi_awvalid && s_axi_wvalid && !s_axi_bvalid, can_read = s_axi_arvalid && !s_axi_rvalid;
    wire aborts = takes_address && s_axi_awaddr == @@abort;
    wire [35:0] written = {s_axi_wdata, s_axi_wstrb};
    wire [33:0] read = {s_axi_rdata, s_axi_rresp};
    wire [72:0] beat = {m_axis_tdata, m_axis_tkeep, m_axis_tlast};

    // Requests that were taken, less the responses that were.
    reg [1:0] writes_owed, reads_owed;
    reg has_past = 0, aborted;
    always @* if (!has_past) assume(!aresetn);
    always @(posedge aclk) begin
        has_past <= 1;
        aborted <= aborts;
        writes_owed <= aresetn ? writes_owed + takes_address - (s_axi_bvalid && s_axi_bready) : 0;
        reads_owed <= aresetn ? reads_owed + takes_read - (s_axi_rvalid && s_axi_rready) : 0;

        if (has_past && $past(aresetn)) begin
`ifndef FICKLE_MANAGER
            assume(`STANDS(s_axi_awvalid, s_axi_awready, s_axi_awaddr));
            assume(`STANDS(s_axi_wvalid, s_axi_wready, written));
            assume(`STANDS(s_axi_arvalid, s_axi_arready, s_axi_araddr));
`endif
            assert(`STANDS(s_axi_bvalid, s_axi_bready, s_axi_bresp));
            assert(`STANDS(s_axi_rvalid, s_axi_rready, read));
            // No request waits for the core.
            if ($past(can_write && !s_axi_awready)) assert(s_axi_awready);
            if ($past(can_read && !s_axi_arready)) assert(s_axi_arready);
`ifdef STREAMS
            if (!$past(aborted)) assert(`STANDS(m_axis_tvalid, m_axis_tready, beat));
`endif
        end else if (has_past) begin
            assert(!s_axi_bvalid && !s_axi_rvalid);
`ifdef STREAMS
            assert(!m_axis_tvalid);
`endif
        end
        if (has_past) begin
            // Each request gets exactly one response, in the cycle after it was taken.
            assert(takes_address == takes_data);
            assert(writes_owed == s_axi_bvalid && reads_owed == s_axi_rvalid);
        end
    end
endmodule
